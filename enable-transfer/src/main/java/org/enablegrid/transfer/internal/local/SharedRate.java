package org.enablegrid.transfer.internal.local;

/** One rate for all the transfers of a server, who take turns block by block. Thread-safe. */
public final class SharedRate {
  private final long bytesPerSecond;
  private final RateLimit limit;

  /** A rate of 0 is no limit. */
  public SharedRate(long bytesPerSecond) {
    this.bytesPerSecond = bytesPerSecond;
    this.limit = new RateLimit(bytesPerSecond);
  }

  /** The lesser of this rate and another, where 0 is no limit. */
  public long cap(long otherBytesPerSecond) {
    return isLimited() && (otherBytesPerSecond == 0 || otherBytesPerSecond > bytesPerSecond)
        ? bytesPerSecond
        : otherBytesPerSecond;
  }

  boolean isLimited() {
    return bytesPerSecond > 0;
  }

  /** Books the next turn for these bytes, and returns how long it is until then. */
  long reserveNanos(long bytes) {
    if (!isLimited()) {
      return 0;
    }
    synchronized (limit) {
      long nowNanos = System.nanoTime();
      long waitNanos = limit.waitNanos(nowNanos);
      limit.spend(bytes, nowNanos);
      return waitNanos;
    }
  }

  int largestBlockBytes(int wantedBytes) {
    return limit.largestBlockBytes(wantedBytes);
  }
}
