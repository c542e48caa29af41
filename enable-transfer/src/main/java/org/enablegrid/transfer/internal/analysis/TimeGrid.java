package org.enablegrid.transfer.internal.analysis;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** Equal steps of time, onto which samples of different hosts and rhythms are put for a chart. */
final class TimeGrid {
  private static final long SHORTEST_STEP_MICROS = 100_000;
  private static final int MOST_STEPS = 1500;

  final long stepMicros;
  final int steps;

  TimeGrid(long durationMicros) {
    long shortSteps = Math.max(0, durationMicros) / SHORTEST_STEP_MICROS;
    this.stepMicros = SHORTEST_STEP_MICROS * (1 + shortSteps / MOST_STEPS);
    this.steps = (int) (Math.max(0, durationMicros) / stepMicros) + 1;
  }

  double[] empty() {
    double[] values = new double[steps];
    Arrays.fill(values, Double.NaN);
    return values;
  }

  private int stepOf(long atMicros) {
    return (int) Math.max(0, Math.min(steps - 1, atMicros / stepMicros));
  }

  /** Adds a counter's growth a second, spread evenly over the time between its samples. */
  <T> void addRate(
      double[] rates, List<T> samples, ToLongFunction<T> time, ToLongFunction<T> counter) {
    long counted = samples.isEmpty() ? 0 : counter.applyAsLong(samples.get(0));
    for (int i = 1; i < samples.size(); i++) {
      long from = time.applyAsLong(samples.get(i - 1));
      long to = time.applyAsLong(samples.get(i));
      // Delivered bytes include an estimate of those acknowledged selectively, and may so fall.
      long growth = to > from ? Math.max(0, counter.applyAsLong(samples.get(i)) - counted) : 0;
      counted += growth;
      for (int step = stepOf(from); growth > 0 && step <= stepOf(to); step++) {
        long overlap = Math.min(to, (step + 1) * stepMicros) - Math.max(from, step * stepMicros);
        rates[step] += 1e6 * growth * Math.max(0, overlap) / (to - from) / stepMicros;
      }
    }
  }

  /**
   * Leaves a rate unknown from the step that its last sample cuts short, which would read as a
   * fall.
   */
  void endRate(double[] rates, long lastMicros) {
    Arrays.fill(rates, Math.max(1, stepOf(lastMicros)), steps, Double.NaN);
  }

  /** Each step's latest value, from the first sample to the last, and NaN outside. */
  <T> double[] levels(List<T> samples, ToLongFunction<T> time, ToDoubleFunction<T> level) {
    double[] levels = empty();
    for (int i = 0; i < samples.size(); i++) {
      int from = stepOf(time.applyAsLong(samples.get(i)));
      int to = stepOf(time.applyAsLong(samples.get(Math.min(i + 1, samples.size() - 1))));
      Arrays.fill(levels, from, to + 1, level.applyAsDouble(samples.get(i)));
    }
    return levels;
  }
}
