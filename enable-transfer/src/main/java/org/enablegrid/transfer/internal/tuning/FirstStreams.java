package org.enablegrid.transfer.internal.tuning;

/** How many streams to open before anything has been sent. */
public final class FirstStreams {
  private static final int MICROS_PER_STREAM = 5000;
  private static final int MOST_UNKNOWN = 24;

  /** Linux's first congestion window: ten segments. */
  private static final int FIRST_FLIGHT_BYTES = 10 * 1448;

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
}
