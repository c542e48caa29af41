package org.enablegrid.internal.net;

import io.netty.channel.Channel;

/**
 * Lets a reader sleep while bytes gather that it knows are coming. A paced sender's packets come a
 * millisecond apart, and waking for each costs more than decrypting it. Lives on the channel's
 * loop.
 */
public final class WakeThreshold {
  /** The most of what is awaited that TLS may hold already, where no {@link TlsRecords} says. */
  private static final int TLS_RECORD_BYTES = 17 << 10;

  private static final int LEAST_BYTES = 2 << 10;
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
    TlsRecords records = channel.pipeline().get(TlsRecords.class);
    long unreadBytes = dueBytes - (records == null ? TLS_RECORD_BYTES : records.heldBytes());
    long safeBytes =
        Math.max(
            records == null ? 0 : records.dueBytes(),
            Math.min(unreadBytes, Math.min(MOST_BYTES, bytesPerSleep)));
    int wantedBytes = safeBytes < LEAST_BYTES ? 1 : (int) safeBytes;
    if (wantedBytes != thresholdBytes) {
      thresholdBytes = wantedBytes;
      SocketTuner.setWakeThreshold(channel, wantedBytes);
    }
  }
}
