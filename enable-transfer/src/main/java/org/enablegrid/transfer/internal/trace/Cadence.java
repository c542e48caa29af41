package org.enablegrid.transfer.internal.trace;

/**
 * Says when a periodic sample is due. Samples thin out with a trace's age, so that each doubling of
 * its length adds as much as its first minute did. Not thread-safe.
 */
public final class Cadence {
  private static final long INTERVAL_MICROS = 100_000;
  private static final long FULL_DETAIL_MICROS = 120_000_000;

  private final long startMicros;
  private long dueMicros;

  public Cadence(long startMicros) {
    this.startMicros = startMicros;
    this.dueMicros = startMicros;
  }

  /** 1 for two minutes, 2 until the fourth, 4 until the eighth, and so on. */
  static long thinning(long ageMicros) {
    return Math.max(1, 2 * Long.highestOneBit(Math.max(0, ageMicros) / FULL_DETAIL_MICROS));
  }

  /** Having said yes, it waits for the next turn. */
  public boolean isDue(long nowMicros) {
    if (nowMicros < dueMicros) {
      return false;
    }
    long intervalMicros = INTERVAL_MICROS * thinning(nowMicros - startMicros);
    dueMicros = Math.max(dueMicros + intervalMicros, nowMicros + intervalMicros / 2);
    return true;
  }
}
