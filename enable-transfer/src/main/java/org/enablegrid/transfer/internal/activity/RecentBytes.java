package org.enablegrid.transfer.internal.activity;

import java.util.Arrays;

/** Bytes by the second, for the last so many seconds. Thread-safe. */
final class RecentBytes {
  /** A ring, whose newest slot is still filling. */
  private final long[] bytes;

  private long newestSecond;

  RecentBytes(int seconds, long nowNanos) {
    bytes = new long[seconds + 1];
    newestSecond = secondOf(nowNanos);
  }

  synchronized void add(long count, long nowNanos) {
    advanceTo(secondOf(nowNanos));
    bytes[Math.floorMod(newestSecond, bytes.length)] += count;
  }

  /** For each whole second, oldest first. */
  synchronized long[] bitsPerSecond(long nowNanos) {
    advanceTo(secondOf(nowNanos));
    long[] rates = new long[bytes.length - 1];
    Arrays.setAll(rates, i -> 8 * bytes[Math.floorMod(newestSecond + 1 + i, bytes.length)]);
    return rates;
  }

  private void advanceTo(long second) {
    for (long i = 1; i <= Math.min(second - newestSecond, bytes.length); i++) {
      bytes[Math.floorMod(newestSecond + i, bytes.length)] = 0;
    }
    newestSecond = Math.max(newestSecond, second);
  }

  private static long secondOf(long nanos) {
    return Math.floorDiv(nanos, 1_000_000_000L);
  }
}
