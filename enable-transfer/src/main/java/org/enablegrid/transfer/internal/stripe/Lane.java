package org.enablegrid.transfer.internal.stripe;

/**
 * How much one pair of hosts may have under way. Its window grows or shrinks by how far its ranges'
 * delay is from a target. So a pair's share follows its speed, and all finish together. At 12 MB/s
 * and 50 ms that is 12 MB/s x (2 x 50 + 300 ms) = 4.8 MB. Pure.
 */
final class Lane {
  /** No page of a file is shared by two hosts, whatever their size of page. */
  static final int ALIGN_BYTES = 64 << 10;

  private static final long FIRST_WINDOW_BYTES = 2 << 20;
  private static final long LEAST_WINDOW_BYTES = 512 << 10;
  private static final long LARGEST_RANGE_BYTES = 16 << 20;
  private static final int RANGES_PER_WINDOW = 16;

  /** Rides out a flush, or the repair of a loss. */
  private static final long QUEUE_NANOS = 300_000_000;

  private static final long UNMEASURED_TARGET_NANOS = 1_000_000_000;
  private static final long STALL_SLACK_NANOS = 2_000_000_000L;
  private static final long REST_NANOS = 5_000_000_000L;

  private long windowBytes = FIRST_WINDOW_BYTES;
  private long underwayBytes;
  private long leastDelayNanos = Long.MAX_VALUE;
  private long movedAtNanos;
  private long restsUntilNanos;
  private boolean everFailed;

  Lane(long nowNanos) {
    movedAtNanos = nowNanos;
    restsUntilNanos = nowNanos;
  }

  boolean hasRoom() {
    return underwayBytes < windowBytes;
  }

  boolean isIdle() {
    return underwayBytes == 0;
  }

  /** A power of two. */
  long rangeBytes() {
    return Math.max(
        ALIGN_BYTES,
        Math.min(LARGEST_RANGE_BYTES, Long.highestOneBit(windowBytes / RANGES_PER_WINDOW)));
  }

  /** How long a range should take, from being given out to being placed. */
  long targetNanos() {
    return leastDelayNanos == Long.MAX_VALUE
        ? UNMEASURED_TARGET_NANOS
        : 2 * leastDelayNanos + QUEUE_NANOS;
  }

  void began(long bytes, long nowNanos) {
    movedAtNanos = isIdle() ? nowNanos : movedAtNanos;
    underwayBytes += bytes;
  }

  void placed(long bytes, long delayNanos, long nowNanos) {
    leastDelayNanos = Math.min(leastDelayNanos, delayNanos);
    double gain = Math.max(-0.5, 1 - (double) delayNanos / targetNanos());
    // A window that is not used proves nothing.
    if (gain < 0 || 2 * underwayBytes > windowBytes) {
      windowBytes = Math.max(LEAST_WINDOW_BYTES, windowBytes + (long) (gain * bytes));
    }
    underwayBytes -= bytes;
    movedAtNanos = nowNanos;
  }

  /** These bytes will not be placed. */
  void dropped(long bytes) {
    underwayBytes -= bytes;
  }

  /** Whether it has placed nothing for long, though the other has. */
  boolean isStalledBeside(Lane other, long nowNanos) {
    return nowNanos - movedAtNanos > 3 * targetNanos() + STALL_SLACK_NANOS
        && other.movedAtNanos - movedAtNanos > 0;
  }

  void startOver() {
    windowBytes = LEAST_WINDOW_BYTES;
  }

  /** Its host cannot be reached, and is not dialled again for a while. */
  void rest(long nowNanos) {
    restsUntilNanos = nowNanos + REST_NANOS;
  }

  boolean rests(long nowNanos) {
    return nowNanos - restsUntilNanos < 0;
  }

  /** Returns whether that is news. */
  boolean markFailed() {
    boolean news = !everFailed;
    everFailed = true;
    return news;
  }

  @Override
  public String toString() {
    return underwayBytes
        + " bytes under way, of "
        + windowBytes
        + " for "
        + targetNanos() / 1_000_000
        + " ms";
  }
}
