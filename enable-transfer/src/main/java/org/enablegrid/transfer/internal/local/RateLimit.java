package org.enablegrid.transfer.internal.local;

/** Spaces blocks out to a rate. Idle time earns only a little credit, so there are no bursts. */
public final class RateLimit {
  private static final long CREDIT_NANOS = 20_000_000;
  private static final int BLOCKS_PER_SECOND = 20;
  private static final int SMALLEST_BLOCK_BYTES = 1024;

  private final long bytesPerSecond;
  private long paidUntilNanos;
  private boolean begun;

  /**
   * @param bytesPerSecond 0 for no limit
   */
  public RateLimit(long bytesPerSecond) {
    this.bytesPerSecond = bytesPerSecond;
  }

  public long waitNanos(long nowNanos) {
    return begun ? paidUntilNanos - nowNanos : 0;
  }

  public void spend(long bytes, long nowNanos) {
    if (bytesPerSecond > 0) {
      long creditNanos = Math.min(CREDIT_NANOS, -waitNanos(nowNanos));
      paidUntilNanos = nowNanos - creditNanos + (long) (bytes * 1e9 / bytesPerSecond);
      begun = true;
    }
  }

  public int largestBlockBytes(int wantedBytes) {
    long smoothBytes = Math.max(SMALLEST_BLOCK_BYTES, bytesPerSecond / BLOCKS_PER_SECOND);
    return bytesPerSecond == 0 ? wantedBytes : (int) Math.min(wantedBytes, smoothBytes);
  }
}
