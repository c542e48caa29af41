package org.enablegrid.transfer.internal.tuning;

/**
 * The round trip without our own queue. The kernel keeps its minimum for five minutes, during which
 * a longer route would pass for a standing queue. This one is at most half a minute old.
 */
public final class RttFloor {
  /** Longer than BBR goes without draining its queue. */
  private static final long PERIOD_NANOS = 15_000_000_000L;

  private long periodStartNanos;
  private int earlierMicros;
  private int currentMicros;

  /** Takes the kernel's smoothed and least round trips. */
  public void add(long nowNanos, int smoothedMicros, int kernelMinMicros) {
    if (currentMicros == 0 || nowNanos - periodStartNanos > PERIOD_NANOS) {
      earlierMicros = currentMicros;
      currentMicros = smoothedMicros;
      periodStartNanos = nowNanos;
    }
    currentMicros = Math.min(currentMicros, earlierMicros == 0 ? kernelMinMicros : smoothedMicros);
  }

  /** 0 before the first sample. */
  public int micros() {
    return earlierMicros == 0 ? currentMicros : Math.min(earlierMicros, currentMicros);
  }
}
