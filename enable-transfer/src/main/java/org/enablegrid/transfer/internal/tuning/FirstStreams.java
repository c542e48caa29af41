package org.enablegrid.transfer.internal.tuning;

/** How many streams to open before anything has been sent. */
public final class FirstStreams {
  private static final int MICROS_PER_STREAM = 5000;
  private static final int MOST = 16;

  private FirstStreams() {}

  /**
   * Each doubling of the streams saves a round trip of slow start, which matters on a long path.
   */
  public static int forPath(int rttMicros, long knownBytesPerSecond, int advisedStreams) {
    return Math.max(advisedStreams, Math.max(2, Math.min(MOST, rttMicros / MICROS_PER_STREAM)));
  }
}
