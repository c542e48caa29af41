package org.enablegrid.transfer.internal.diagnosis;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * By how much the round trip had grown at each sample. A host or link that pauses lengthens it too,
 * but only for a moment; a full link's queue stands (Nichols and Jacobson, CoDel).
 */
final class QueueSeries {
  /** A pause delays one round trip's acknowledgements, and the smoothed time then needs this. */
  private static final long SETTLING_MICROS = 150_000;

  /** Less is ordinary jitter. */
  private static final int PAUSE_MICROS = 10_000;

  private final long[] atMicros;
  private final int[] queueMicros;
  private final int[] standingMicros;
  private final long spanMicros;

  QueueSeries(List<FlowSeries.Sample> samples) {
    int minRttMicros = samples.get(samples.size() - 1).minRttMicros();
    atMicros = samples.stream().mapToLong(FlowSeries.Sample::atMicros).toArray();
    queueMicros =
        samples.stream().mapToInt(it -> Math.max(0, it.rttMicros() - minRttMicros)).toArray();
    spanMicros = minRttMicros + SETTLING_MICROS;

    standingMicros = standing();
  }

  /** For each sample, the most that stayed queued throughout some span around it. */
  private int[] standing() {
    int[] standing = new int[queueMicros.length];
    int last = 0;
    for (int first = 0; first < standing.length; first++) {
      while (last < standing.length && atMicros[last] - atMicros[first] < spanMicros) {
        last++;
      }
      if (last == standing.length) {
        break;
      }
      int least = Arrays.stream(queueMicros, first, last + 1).min().orElseThrow();
      for (int i = first; i <= last; i++) {
        standing[i] = Math.max(standing[i], least);
      }
    }
    return standing;
  }

  int deepestMicros() {
    return Arrays.stream(standingMicros).max().orElse(0);
  }

  /** Standing or not, since slow start can overflow a deep queue in a moment. */
  int microsAround(int index) {
    return Math.max(queueMicros[index - 1], queueMicros[index]);
  }

  /** What a pause held back comes as one burst, which overflows a short queue at any rate. */
  boolean followsPause(int index) {
    return IntStream.iterate(
            index, i -> i >= 0 && atMicros[index] - atMicros[i] <= spanMicros, i -> i - 1)
        .anyMatch(i -> queueMicros[i] - standingMicros[i] > PAUSE_MICROS);
  }
}
