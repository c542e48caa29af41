package org.enablegrid.internal.net;

import io.netty.channel.Channel;

/**
 * Lets a reader sleep while bytes gather that it knows are coming. A paced sender's packets come a
 * millisecond apart, and waking for each costs more than decrypting it. Lives on the channel's loop.
 */
public final class WakeThreshold {
  /** TLS may already hold this much of what is awaited, in a record that is not yet whole. */
  private static final int TLS_RECORD_BYTES = 17 << 10;

  private static final int LEAST_BYTES = 16 << 10;
  private static final int MOST_BYTES = 128 << 10;

  /** At the recent rate. A slow sender must not come to look silent. */
  private static final long LONGEST_SLEEP_NANOS = 25_000_000;

  private static final long RATE_PERIOD_NANOS = 100_000_000;

  private long periodStartNanos = System.nanoTime();
  private long periodBytes;
  private long bytesPerSleep;
  private int thresholdBytes = 1;

  public void received(int bytes) {
    periodBytes += bytes;
  }

  /** After each round of reads. The peer must send {@code dueBytes} more without being asked. */
  public void expect(Channel channel, long dueBytes) {
    long elapsedNanos = System.nanoTime() - periodStartNanos;
    if (elapsedNanos >= RATE_PERIOD_NANOS) {
      bytesPerSleep = (long) ((double) periodBytes * LONGEST_SLEEP_NANOS / elapsedNanos);
      periodStartNanos += elapsedNanos;
      periodBytes = 0;
    }
    long safeBytes = Math.min(Math.min(MOST_BYTES, bytesPerSleep), dueBytes - TLS_RECORD_BYTES);
    int wantedBytes = safeBytes < LEAST_BYTES ? 1 : (int) safeBytes;
    if (wantedBytes != thresholdBytes) {
      thresholdBytes = wantedBytes;
      SocketTuner.setWakeThreshold(channel, wantedBytes);
    }
  }
}
