package org.enablegrid.transfer.internal.tuning;

/** The rates of the last few epochs. */
final class RecentRates {
  private final double[] rates;
  private int count;

  RecentRates(int epochs) {
    this.rates = new double[epochs];
  }

  void add(double rate) {
    rates[count++ % rates.length] = rate;
  }

  /** The best mean of two neighbours: hiccups only ever lower a rate, and two even out bursts. */
  double best() {
    double best = count == 1 ? rates[0] : 0;
    for (int i = Math.max(1, count - rates.length + 1); i < count; i++) {
      best = Math.max(best, (rates[i % rates.length] + rates[(i - 1) % rates.length]) / 2);
    }
    return best;
  }
}
