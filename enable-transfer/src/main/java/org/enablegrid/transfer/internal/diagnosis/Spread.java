package org.enablegrid.transfer.internal.diagnosis;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.enablegrid.transfer.model.Diagnosis;

/** A rate over several runs. */
record Spread(
    long medianBitsPerSecond,
    long deviationBitsPerSecond,
    long lowBitsPerSecond,
    long highBitsPerSecond)
    implements Diagnosis.Rate {
  /** Student's t for 95%, both tails, from one degree of freedom. */
  private static final List<Double> T_95 =
      List.of(12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228);

  /** The interval is mean +- t x s / sqrt(n): 90, 100 and 110 give 100 +- 4.303 x 10 / 1.732. */
  static Spread of(LongStream bytesPerSecond) {
    double[] bits = bytesPerSecond.mapToDouble(rate -> 8.0 * rate).sorted().toArray();
    int count = bits.length;
    double mean = Arrays.stream(bits).average().orElseThrow();
    double squares = Arrays.stream(bits).map(rate -> (rate - mean) * (rate - mean)).sum();
    double deviation = count == 1 ? 0 : Math.sqrt(squares / (count - 1));
    double margin = count == 1 ? 0 : studentT(count - 1) * deviation / Math.sqrt(count);
    return new Spread(
        Math.round((bits[(count - 1) / 2] + bits[count / 2]) / 2),
        Math.round(deviation),
        Math.round(Math.max(0, mean - margin)),
        Math.round(mean + margin));
  }

  /** Past the table, Fisher's expansion (Abramowitz and Stegun, 26.7.5). */
  private static double studentT(int freedom) {
    return freedom <= T_95.size()
        ? T_95.get(freedom - 1)
        : 1.96 + (2.372 + 2.823 / freedom) / freedom;
  }
}
