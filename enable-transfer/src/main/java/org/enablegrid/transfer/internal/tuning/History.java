package org.enablegrid.transfer.internal.tuning;

/** What the last epochs have shown, with the noise of any one smoothed away. */
final class History {
  /** How long evidence of a full link lasts, and how long a rate must hold to count as steady. */
  static final int MEMORY_EPOCHS = 6;

  private static final double RISING = 1.2;
  private static final double STEADY = 1.1;

  private final RecentRates latest = new RecentRates(3);
  private final RecentRates recent = new RecentRates(MEMORY_EPOCHS);
  private final RecentRates longer = new RecentRates(5 * MEMORY_EPOCHS);
  private double lastRate;
  private boolean rising;
  private double steadyRate;
  private int steadyEpochs;
  private double windowLimited;

  /** A bit for each epoch that lost anything, the latest lowest. */
  private int lossyEpochs;

  void add(Interval epoch) {
    rising = epoch.rate() > RISING * lastRate;
    lastRate = epoch.rate();
    latest.add(lastRate);
    recent.add(lastRate);
    longer.add(lastRate);
    steadyEpochs = longer.best() > STEADY * steadyRate ? 0 : steadyEpochs + 1;
    steadyRate = steadyEpochs == 0 ? longer.best() : Math.min(steadyRate, longer.best());
    windowLimited += (epoch.windowLimited() - windowLimited) / 3;
    lossyEpochs = lossyEpochs << 1 | (epoch.loss() > 0 ? 1 : 0);
  }

  double latestRate() {
    return latest.best();
  }

  double recentRate() {
    return recent.best();
  }

  double peakRate() {
    return longer.best();
  }

  boolean isRising() {
    return rising;
  }

  boolean isSteady() {
    return steadyEpochs >= MEMORY_EPOCHS;
  }

  /** Whether three of the last eight epochs lost something. */
  boolean isLossy() {
    return Integer.bitCount(lossyEpochs & 0xFF) >= 3;
  }

  /** The share of time in which a socket buffer held a stream back. */
  double windowLimited() {
    return windowLimited;
  }
}
