package org.enablegrid.internal.history;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.internal.history.Estimate.Figure;
import org.enablegrid.model.Anomaly;
import org.enablegrid.model.Measurement;
import org.enablegrid.spi.AggregationPolicy;
import org.jspecify.annotations.Nullable;

/** The estimates of all paths, in memory. Thread-safe, bounded, and without a clock of its own. */
public final class PathTable {
  public static final int DEFAULT_HISTORY_LENGTH = 10;

  private final int maxPaths;
  private final int historyLength;

  /** Ordered from the least to the most recently measured. */
  private final Map<PathKey, PathRecord> paths = new LinkedHashMap<>();

  private final Map<Aggregate.Key, Aggregate> aggregates = new HashMap<>();
  private AggregationPolicy policy;

  public PathTable(AggregationPolicy policy, int historyLength, int maxPaths) {
    this.policy = policy;
    this.historyLength = historyLength;
    this.maxPaths = maxPaths;
  }

  /** Takes in a sample, and returns the anomalies that it revealed. */
  public synchronized List<Anomaly> add(Sample sample) {
    PathRecord path = paths.remove(sample.path());
    if (path == null) {
      path = new PathRecord(sample.path(), historyLength);
    }
    paths.put(path.key, path);
    List<Anomaly> anomalies = new ArrayList<>();
    place(path, path.add(sample, anomalies));
    if (paths.size() > maxPaths) {
      forget(paths.values().iterator().next());
    }
    return anomalies;
  }

  /** Regroups every path, if the policy differs. */
  public synchronized void setPolicy(AggregationPolicy changed) {
    if (!changed.equals(policy)) {
      policy = changed;
      paths.values().forEach(this::leave);
      paths.values().forEach(path -> place(path, false));
    }
  }

  /** Returns what is known of a path, however old. */
  public synchronized Estimate estimate(PathKey key) {
    PathRecord path = recordOrBlank(key);
    PathRecord reverse = recordOrBlank(key.reversed());
    // A round trip is the one figure that both directions have in common.
    Series rtt =
        reverse.rttMillis.latestMillis() > path.rttMillis.latestMillis()
            ? reverse.rttMillis
            : path.rttMillis;
    Figure bottleneck = Figure.of(path.bottleneck);
    String shared = null;
    Aggregate aggregate = aggregateOf(path);
    if (aggregate != null && aggregate.speaksFor(path)) {
      Series series = aggregate.bottleneck();
      bottleneck =
          new Figure(
              series.estimate(), series.latestMillis(), series.isSteady(), aggregate.isInDoubt());
      shared = aggregate.key.name();
    }
    Measurement bulk = path.latestThroughput;
    Figure throughput =
        bulk == null
            ? Figure.UNKNOWN
            : Figure.of(
                (double) bulk.throughputBitsPerSecond().orElseThrow(), bulk.time().toEpochMilli());
    return new Estimate(
        Figure.of(rtt),
        bottleneck,
        throughput,
        Figure.of(path.lossRate),
        shared,
        shared != null && path.bottleneck.isEmpty(),
        path.peer == null ? reverse.peer : path.peer);
  }

  /** Returns the latest result of each test of a path. */
  public synchronized List<Measurement> results(PathKey key) {
    return List.copyOf(recordOrBlank(key).latestByTest.values());
  }

  /** Returns when a test of a path last ended, with or without a figure; 0 if never. */
  public synchronized long lastRunMillis(PathKey key, String test) {
    PathRecord path = paths.get(key);
    Measurement result = path == null ? null : path.latestByTest.get(test);
    return result == null ? 0 : result.time().toEpochMilli();
  }

  /** Returns what the latest run of a test noted, or an empty string. */
  public synchronized String note(PathKey key, String test) {
    Measurement result = recordOrBlank(key).latestByTest.get(test);
    return result == null ? "" : result.note();
  }

  /** Returns the other paths of a path's aggregate. */
  public synchronized List<PathKey> fellows(PathKey key) {
    Aggregate aggregate = recordOrBlank(key).aggregate;
    return aggregate == null
        ? List.of()
        : aggregate.members.stream()
            .map(member -> member.key)
            .filter(other -> !other.equals(key))
            .toList();
  }

  public synchronized int size() {
    return paths.size();
  }

  public synchronized List<PathKey> keys() {
    return List.copyOf(paths.keySet());
  }

  /** Forgets the paths that were last measured before a time. */
  public synchronized void forgetBefore(long millis) {
    paths.values().stream()
        .filter(path -> path.latestMillis < millis)
        .toList()
        .forEach(this::forget);
  }

  private PathRecord recordOrBlank(PathKey key) {
    PathRecord path = paths.get(key);
    return path == null ? new PathRecord(key, historyLength) : path;
  }

  private @Nullable Aggregate aggregateOf(PathRecord path) {
    if (path.aggregate != null || aggregates.isEmpty()) {
      return path.aggregate;
    }
    Aggregate.Key key = keyFor(path);
    return key == null ? null : aggregates.get(key);
  }

  private void place(PathRecord path, boolean measuredBottleneck) {
    Aggregate.Key key = keyFor(path);
    boolean moves = path.aggregate == null || !path.aggregate.key.equals(key);
    if (moves) {
      leave(path);
    }
    if (key == null) {
      return;
    }
    Aggregate aggregate = aggregates.computeIfAbsent(key, k -> new Aggregate(k, historyLength));
    aggregate.members.add(path);
    path.aggregate = aggregate;
    if (measuredBottleneck || (moves && !path.bottleneck.isEmpty())) {
      aggregate.hear(path, path.bottleneck.latestMillis());
    }
  }

  private Aggregate.@Nullable Key keyFor(PathRecord path) {
    Optional<String> name = policy.aggregateOf(new Facts(path));
    return name.isEmpty()
        ? null
        : new Aggregate.Key(path.key.local(), path.key.direction(), name.get());
  }

  private void forget(PathRecord path) {
    paths.remove(path.key);
    leave(path);
  }

  private void leave(PathRecord path) {
    Aggregate aggregate = path.aggregate;
    if (aggregate != null) {
      aggregate.members.remove(path);
      if (aggregate.members.isEmpty()) {
        aggregates.remove(aggregate.key);
      }
    }
    path.aggregate = null;
    path.apart = false;
  }

  private final class Facts implements AggregationPolicy.Host {
    private final PathRecord path;

    Facts(PathRecord path) {
      this.path = path;
    }

    @Override
    public InetAddress address() {
      return path.key.remote();
    }

    @Override
    public List<InetAddress> route() {
      return path.route;
    }

    @Override
    public Optional<InetAddress> bottleneckRouter() {
      return Optional.ofNullable(path.bottleneckRouter);
    }

    @Override
    public OptionalLong bitsPerSecondOf(String name) {
      Aggregate aggregate =
          aggregates.get(new Aggregate.Key(path.key.local(), path.key.direction(), name));
      return aggregate == null || aggregate.bottleneck().isEmpty()
          ? OptionalLong.empty()
          : OptionalLong.of(Math.round(aggregate.bottleneck().estimate()));
    }
  }
}
