package org.enablegrid.transfer.internal.composite;

/**
 * How much to keep asked of one host: what it delivers in three round trips and 150 ms. That keeps
 * its streams busy, gives a faster host more, and leaves little ahead of an urgent read. Pure.
 */
final class Window {
  static final long MOST_BYTES = 64 << 20;

  private static final long FIRST_BYTES = 16 << 20;
  private static final long LEAST_FIRST_BYTES = 2 << 20;
  private static final long LEAST_BYTES = 1 << 20;

  private static final long SLACK_NANOS = 150_000_000;

  private long bytes = FIRST_BYTES;
  private long rttNanos;

  long bytes() {
    return bytes;
  }

  /** The first host to connect must not take all of a small file. */
  void shareAmong(int hosts) {
    bytes = Math.max(LEAST_FIRST_BYTES, FIRST_BYTES / hosts);
  }

  void setRttNanos(long rttNanos) {
    this.rttNanos = rttNanos;
  }

  /** How long an answer should take when the window is full. */
  long targetNanos() {
    return 3 * rttNanos + SLACK_NANOS;
  }

  /**
   * 10 MB that took 900 ms, against a target of 450 ms, call for 5 MB. A quick answer never narrows
   * the window, since the reader may just have asked for little.
   *
   * @param askedBytes all that was outstanding when the answered request was made, itself included
   */
  void answered(long askedBytes, long tookNanos) {
    long fittingBytes = (long) ((double) askedBytes * targetNanos() / Math.max(1, tookNanos));
    resize(Math.max(fittingBytes, tookNanos > targetNanos() ? bytes / 2 : bytes));
  }

  /** Another host had to answer in this one's place. */
  void overtaken() {
    resize(bytes / 2);
  }

  private void resize(long wantedBytes) {
    bytes = Math.max(LEAST_BYTES, Math.min(MOST_BYTES, wantedBytes));
  }
}
