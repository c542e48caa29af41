package org.enablegrid.transfer.internal.remote.http;

import java.util.concurrent.TimeUnit;

/**
 * Tells a dead path from a server that takes its time, which may have minutes to store or sum a
 * file. Its host acknowledges all the same, or shuts its window, which leaves nothing in flight.
 */
final class DeadPath {
  static final int SECONDS = 60;

  private long acknowledgedBytes;
  private long answeredAtNanos;

  DeadPath(long nowNanos) {
    this.answeredAtNanos = nowNanos;
  }

  /** Takes the kernel's counts, every second or so. */
  boolean isShownBy(int segmentsInFlight, long bytesAcknowledged, long nowNanos) {
    if (segmentsInFlight == 0 || bytesAcknowledged != acknowledgedBytes) {
      acknowledgedBytes = bytesAcknowledged;
      answeredAtNanos = nowNanos;
    }
    return nowNanos - answeredAtNanos > TimeUnit.SECONDS.toNanos(SECONDS);
  }
}
