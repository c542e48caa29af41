package org.enablegrid.internal.history;

import java.net.InetAddress;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.util.Units;
import org.enablegrid.model.Anomaly;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;
import org.jspecify.annotations.Nullable;

/** All that is remembered of one path. Guarded by its table's lock. */
final class PathRecord {
  /** Timer and scheduling noise on a short path. */
  private static final double MIN_RTT_DEVIATION_MILLIS = 0.5;

  /** A rate this far above the bottleneck proves that the link has become faster. */
  private static final double DISPROOF_FACTOR = 1.15;

  final PathKey key;
  final Series rttMillis;
  final Series bottleneck;
  final Series lossRate;
  final Map<String, Measurement> latestByTest = new LinkedHashMap<>();
  List<InetAddress> route = List.of();
  @Nullable InetAddress bottleneckRouter;
  @Nullable Measurement latestThroughput;
  @Nullable KernelLimits peer;
  @Nullable Aggregate aggregate;
  boolean apart;
  double latestBottleneck;
  long latestMillis;

  PathRecord(PathKey key, int capacity) {
    this.key = key;
    rttMillis = new Series(capacity, MIN_RTT_DEVIATION_MILLIS);
    bottleneck = new Series(capacity, 0);
    lossRate = new Series(capacity, 1);
  }

  /** Takes in a sample, and returns whether it measured the bottleneck. */
  boolean add(Sample sample, List<Anomaly> anomalies) {
    Measurement result = sample.measurement();
    latestMillis = sample.millis();
    latestByTest.put(result.test(), result);
    peer = sample.peer() == null ? peer : sample.peer();
    if (!result.route().isEmpty()) {
      route = result.route();
    }
    if (result.bottleneckRouter().isPresent()) {
      bottleneckRouter = result.bottleneckRouter().get();
    } else if (bottleneckRouter != null && !route.isEmpty() && !route.contains(bottleneckRouter)) {
      bottleneckRouter = null;
    }
    if (result.rtt().isPresent()) {
      note(
          rttMillis.add(Units.millis(result.rtt().get()), latestMillis),
          Anomaly.Metric.RTT_MS,
          1,
          anomalies);
    }
    long achieved = result.throughputBitsPerSecond().orElse(0);
    if (achieved > 0) {
      latestThroughput = result;
      // Only bulk traffic sends enough packets to tell a loss rate.
      if (result.lossRate().isPresent()) {
        lossRate.add(result.lossRate().getAsDouble(), latestMillis);
      }
    }
    boolean disproved = !bottleneck.isEmpty() && achieved > DISPROOF_FACTOR * bottleneck.estimate();
    long measured = result.bottleneckBitsPerSecond().orElse(disproved ? achieved : 0);
    if (measured > 0) {
      latestBottleneck = (double) measured;
      note(
          bottleneck.add(latestBottleneck, latestMillis),
          Anomaly.Metric.BOTTLENECK_MBPS,
          1e6,
          anomalies);
    }
    return measured > 0;
  }

  private void note(
      Series.@Nullable Break found, Anomaly.Metric metric, double unit, List<Anomaly> anomalies) {
    if (found != null) {
      anomalies.add(
          new PathAnomaly(
              found.kind(),
              metric,
              key.remote(),
              key.direction(),
              found.expected() / unit,
              found.observed() / unit,
              Instant.ofEpochMilli(latestMillis)));
    }
  }

  private record PathAnomaly(
      Anomaly.Kind kind,
      Anomaly.Metric metric,
      InetAddress remote,
      Direction direction,
      double expected,
      double observed,
      Instant time)
      implements Anomaly {}
}
