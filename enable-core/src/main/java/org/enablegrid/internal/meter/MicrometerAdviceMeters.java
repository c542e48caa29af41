package org.enablegrid.internal.meter;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.enablegrid.internal.util.Struct;
import org.enablegrid.model.Anomaly;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.Source;
import org.jspecify.annotations.Nullable;

/** The meters of docs/monitoring.md. No tag takes a value from the network. */
public final class MicrometerAdviceMeters implements AdviceMeters {
  private final MeterRegistry registry;
  private final String side;
  private final Map<Source, Timer> answers = new EnumMap<>(Source.class);
  private final Counter hits;
  private final Counter misses;
  private volatile @Nullable Gauge paths;

  private MicrometerAdviceMeters(MeterRegistry registry, String side) {
    this.registry = registry;
    this.side = side;
    for (Source source : Source.values()) {
      answers.put(
          source,
          Timer.builder("enable.advice")
              .description("Answers about a path, with any wait for its measurement")
              .tags("side", side, "source", Struct.nameOf(source))
              .register(registry));
    }
    hits = lookups("hit");
    misses = lookups("miss");
  }

  public static AdviceMeters ofClient(MeterRegistry registry) {
    return new MicrometerAdviceMeters(registry, "client");
  }

  public static AdviceMeters ofServer(MeterRegistry registry) {
    return new MicrometerAdviceMeters(registry, "server");
  }

  private Counter lookups(String result) {
    return Counter.builder("enable.cache.lookups")
        .description("Searches for fresh figures of a path")
        .tags("side", side, "result", result)
        .register(registry);
  }

  @Override
  public void answered(Source source, long elapsedNanos) {
    requireNonNull(answers.get(source)).record(elapsedNanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public void lookedUp(boolean found) {
    (found ? hits : misses).increment();
  }

  @Override
  public void probed(Measurement result, long elapsedNanos, long spentBytes) {
    boolean told =
        result.rtt().isPresent()
            || result.bottleneckBitsPerSecond().isPresent()
            || result.throughputBitsPerSecond().isPresent()
            || !result.route().isEmpty();
    Timer.builder("enable.probes")
        .description("Tests of a path")
        .tags("side", side, "test", result.test(), "outcome", told ? "ok" : "failed")
        .register(registry)
        .record(elapsedNanos, TimeUnit.NANOSECONDS);
    Counter.builder("enable.probe.traffic")
        .description("What tests have put on the network")
        .baseUnit("bytes")
        .tags("side", side, "test", result.test())
        .register(registry)
        .increment((double) spentBytes);
  }

  @Override
  public void noticed(Anomaly anomaly) {
    Counter.builder("enable.anomalies")
        .description("Measurements that broke with their path's history")
        .tags("kind", Struct.nameOf(anomaly.kind()), "metric", Struct.nameOf(anomaly.metric()))
        .register(registry)
        .increment();
  }

  /** A gauge has one owner: of several that share a registry, the first. */
  @Override
  public void watchPaths(IntSupplier count) {
    String name = "enable.cache.paths";
    if (registry.find(name).tag("side", side).gauge() == null) {
      paths =
          Gauge.builder(name, count::getAsInt)
              .description("Paths that are remembered")
              .tag("side", side)
              .register(registry);
    }
  }

  @Override
  public void close() {
    Gauge own = paths;
    paths = null;
    if (own != null) {
      registry.remove(own);
    }
  }
}
