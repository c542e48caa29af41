package org.enablegrid.transfer.internal.remote.ssh;

/**
 * How many bytes one channel should have under way. It doubles each round trip until answers take
 * twice as long as the quickest did, so that little waits in a channel that another could carry.
 * Pure.
 */
final class SftpWindow {
  private static final long SMALLEST_BYTES = 128 << 10;

  /** Twice the window of an OpenSSH session. */
  private static final long LARGEST_BYTES = 4 << 20;

  /** What a busy processor adds on a short path. */
  private static final long SLACK_NANOS = 20_000_000;

  private long sizeBytes = SMALLEST_BYTES;
  private long usedBytes;
  private long quickestNanos = Long.MAX_VALUE / 4;

  long sizeBytes() {
    return sizeBytes;
  }

  long freeBytes() {
    return sizeBytes - usedBytes;
  }

  void sent(int bytes) {
    usedBytes += bytes;
  }

  void answered(int bytes, long elapsedNanos) {
    usedBytes -= bytes;
    quickestNanos = Math.min(quickestNanos, elapsedNanos);
    long change = elapsedNanos < 2 * quickestNanos + SLACK_NANOS ? bytes : -bytes / 2;
    sizeBytes = Math.max(SMALLEST_BYTES, Math.min(LARGEST_BYTES, sizeBytes + change));
  }
}
