package org.enablegrid.internal.history;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.enablegrid.model.Anomaly;
import org.enablegrid.model.Measurement;
import org.enablegrid.spi.AggregationPolicy;

/**
 * The latest measurements of the most recently measured paths, and the latest anomalies, for people
 * to look at. Thread-safe and bounded.
 */
public final class Chronicle {
  private static final int MAX_PATHS = 1000;
  private static final int MAX_PER_PATH = 100;
  private static final int MAX_ANOMALIES = 200;

  /** Ordered from the least to the most recently measured. */
  private final Map<PathKey, Deque<Measurement>> paths = new LinkedHashMap<>();

  private final Deque<Anomaly> anomalies = new ArrayDeque<>();

  public synchronized void add(Sample sample, List<Anomaly> revealed) {
    Deque<Measurement> history = paths.remove(sample.path());
    if (history == null) {
      history = new ArrayDeque<>();
    }
    paths.put(sample.path(), history);
    if (paths.size() > MAX_PATHS) {
      paths.remove(paths.keySet().iterator().next());
    }
    append(history, sample.measurement(), MAX_PER_PATH);
    revealed.forEach(anomaly -> append(anomalies, anomaly, MAX_ANOMALIES));
  }

  /** Returns what takes stored samples, oldest first, and finds their anomalies again. */
  public Consumer<Sample> restorer(int historyLength) {
    PathTable scratch = new PathTable(AggregationPolicy.perPair(), historyLength, MAX_PATHS);
    return sample -> add(sample, scratch.add(sample));
  }

  /** Oldest first. */
  public synchronized List<Measurement> of(PathKey path) {
    Deque<Measurement> history = paths.get(path);
    return history == null ? List.of() : List.copyOf(history);
  }

  /** Oldest first. */
  public synchronized List<Anomaly> anomalies() {
    return List.copyOf(anomalies);
  }

  private static <T> void append(Deque<T> latest, T item, int most) {
    latest.add(item);
    if (latest.size() > most) {
      latest.remove();
    }
  }
}
