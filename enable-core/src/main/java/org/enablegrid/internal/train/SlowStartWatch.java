package org.enablegrid.internal.train;

/**
 * Times a stream for one second after its slow start, as the Web100 work at ORNL suggests. Pure.
 *
 * <p>Slow start doubles the rate each round trip, so it is over once three rounds in a row have not
 * beaten the best by a quarter. At 100 Mbit/s and 100 ms that takes about 1.3 s, where the average
 * of a whole ten-second test would still be 10% low.
 */
final class SlowStartWatch {
  private static final long MIN_ROUND_NANOS = 25_000_000;
  private static final long TIMED_NANOS = 1_000_000_000;
  private static final int FLAT_ROUNDS = 3;
  private static final double GROWTH = 1.25;

  private final long roundNanos;
  private long timedFromNanos;
  private long timedFromBytes;
  private long latestNanos;
  private long latestBytes;
  private double bestRate;
  private int flatRounds;

  SlowStartWatch(long rttNanos, long startNanos) {
    roundNanos = Math.max(MIN_ROUND_NANOS, rttNanos);
    timedFromNanos = startNanos;
    latestNanos = startNanos;
  }

  /** Returns how often to call {@link #add}. */
  long roundNanos() {
    return roundNanos;
  }

  void add(long nowNanos, long totalBytes) {
    double rate = (double) (totalBytes - latestBytes) / Math.max(1, nowNanos - latestNanos);
    if (flatRounds < FLAT_ROUNDS) {
      flatRounds = totalBytes == 0 || rate > GROWTH * bestRate ? 0 : flatRounds + 1;
      bestRate = Math.max(bestRate, rate);
      timedFromNanos = latestNanos;
      timedFromBytes = latestBytes;
    }
    latestNanos = nowNanos;
    latestBytes = totalBytes;
  }

  boolean isDone() {
    return flatRounds == FLAT_ROUNDS && latestNanos - timedFromNanos >= TIMED_NANOS;
  }

  /** Returns the rate since slow start ended, or that of the latest round until then. */
  long bitsPerSecond() {
    return Math.round(
        (latestBytes - timedFromBytes) * 8e9 / Math.max(1, latestNanos - timedFromNanos));
  }
}
