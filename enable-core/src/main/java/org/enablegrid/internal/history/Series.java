package org.enablegrid.internal.history;

import java.util.ArrayList;
import java.util.List;
import org.enablegrid.model.Anomaly;
import org.jspecify.annotations.Nullable;

/**
 * The recent values of one figure, after section 4.1 of the Enable paper.
 *
 * <p>The estimate is the mean of the last N, less their top and bottom tenth. A value more than 2.5
 * standard deviations from the mean is a suspect. Three suspects in a row are a shift, and replace
 * all before them; fewer were temporary, and are dropped. The deviation is taken without the
 * suspects, which would otherwise hide themselves: seven 45s and three 90s deviate by 22, which
 * puts 90 only 1.5 deviations from their mean.
 */
final class Series {
  private static final double DEVIATIONS = 2.5;
  private static final int SHIFT_LENGTH = 3;

  /** Equal values deviate by nothing, and would make the next bit of noise a suspect. */
  private static final double MIN_RELATIVE_DEVIATION = 0.05;

  /** What a value revealed about the suspects before it. */
  record Break(Anomaly.Kind kind, double expected, double observed) {}

  private final int capacity;
  private final double minDeviation;
  private final List<Double> accepted = new ArrayList<>();
  private final List<Double> suspects = new ArrayList<>();
  private long latestMillis;

  Series(int capacity, double minDeviation) {
    this.capacity = capacity;
    this.minDeviation = minDeviation;
  }

  @Nullable Break add(double value, long millis) {
    latestMillis = millis;
    double usual = accepted.isEmpty() ? value : mean(accepted);
    double floor = Math.max(minDeviation, MIN_RELATIVE_DEVIATION * usual);
    Break found = null;
    if (Math.abs(value - usual) <= DEVIATIONS * Math.max(floor, deviation())) {
      if (!suspects.isEmpty()) {
        found = new Break(Anomaly.Kind.TEMPORARY, usual, mean(suspects));
        suspects.clear();
      }
      accepted.add(value);
    } else {
      suspects.add(value);
      if (suspects.size() == SHIFT_LENGTH) {
        found = new Break(Anomaly.Kind.SHIFT, usual, mean(suspects));
        accepted.clear();
        accepted.addAll(suspects);
        suspects.clear();
      }
    }
    accepted.subList(0, Math.max(0, accepted.size() - capacity)).clear();
    return found;
  }

  boolean isEmpty() {
    return accepted.isEmpty();
  }

  /** Returns the trimmed mean, or 0 if there are no values. */
  double estimate() {
    List<Double> recent = new ArrayList<>(accepted);
    recent.addAll(suspects);
    recent = recent.subList(Math.max(0, recent.size() - capacity), recent.size());
    recent.sort(null);
    int tenth = recent.size() / 10;
    return recent.isEmpty() ? 0 : mean(recent.subList(tenth, recent.size() - tenth));
  }

  long latestMillis() {
    return latestMillis;
  }

  /** Returns whether it is still open if the latest values are a shift. */
  boolean isInDoubt() {
    return !suspects.isEmpty();
  }

  /** Returns whether at least three values agree within about a tenth. */
  boolean isSteady() {
    return accepted.size() >= SHIFT_LENGTH
        && !isInDoubt()
        && deviation() <= Math.max(minDeviation, 0.1 * mean(accepted));
  }

  private double deviation() {
    if (accepted.size() < 2) {
      return 0;
    }
    double mean = mean(accepted);
    double squares = 0;
    for (double value : accepted) {
      squares += (value - mean) * (value - mean);
    }
    return Math.sqrt(squares / (accepted.size() - 1));
  }

  private static double mean(List<Double> values) {
    double sum = 0;
    for (double value : values) {
      sum += value;
    }
    return sum / values.size();
  }
}
