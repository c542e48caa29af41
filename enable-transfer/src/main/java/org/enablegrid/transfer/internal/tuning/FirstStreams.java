package org.enablegrid.transfer.internal.tuning;

/** How many streams to open before anything has been sent. */
public final class FirstStreams {
  private static final int MICROS_PER_STREAM = 5000;
  private static final int MOST_UNKNOWN = 24;

  /** Linux's first congestion window: ten segments. */
  static final int FIRST_FLIGHT_BYTES = 10 * 1448;

  /** 50 Mbit/s: slow enough for most queues, and it delays 24 streams by only 28 ms on average. */
  private static final long UNKNOWN_BYTES_PER_SECOND = 6_250_000;

  private FirstStreams() {}

  /**
   * Each doubling of the streams saves a round trip of slow start, which is worth more the longer
   * the path. A path that is known to hold the first flights gets twice as many; one known not to,
   * fewer. 45 Mbit/s x 60 ms holds 23 first flights, so it starts full.
   *
   * @param knownBytesPerSecond 0 if the bottleneck is not known
   * @param advisedStreams those that cover the known path's window; 0 without advice
   */
  public static int forPath(int rttMicros, long knownBytesPerSecond, int advisedStreams) {
    int blind = Math.max(2, Math.min(MOST_UNKNOWN, rttMicros / MICROS_PER_STREAM));
    if (knownBytesPerSecond == 0 || rttMicros < Conditions.LOCAL_RTT_MICROS) {
      return Math.max(blind, advisedStreams);
    }
    double firstFlights = knownBytesPerSecond * (rttMicros / 1e6) / FIRST_FLIGHT_BYTES;
    return Math.max(advisedStreams, (int) Math.max(2, Math.min(2 * blind, firstFlights)));
  }

  /**
   * How far apart the streams should begin. The kernel does not pace a first flight, and 48 at once
   * overflow a queue of 50 ms at 45 Mbit/s by 400 kB. All begin within a round trip.
   *
   * @param knownBytesPerSecond 0 if the bottleneck is not known
   */
  public static long gapNanos(int rttMicros, long knownBytesPerSecond, int streams) {
    long bytesPerSecond = knownBytesPerSecond > 0 ? knownBytesPerSecond : UNKNOWN_BYTES_PER_SECOND;
    return rttMicros < Conditions.LOCAL_RTT_MICROS
        ? 0
        : Math.min(
            FIRST_FLIGHT_BYTES * 1_000_000_000L / bytesPerSecond,
            1000L * rttMicros / Math.max(1, streams));
  }
}
