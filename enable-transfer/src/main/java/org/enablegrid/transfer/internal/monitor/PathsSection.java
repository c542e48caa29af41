package org.enablegrid.transfer.internal.monitor;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.EnableServer;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Anomaly;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.NetInfo;

/** The paths that the server knows, their aggregates, and the latest anomalies. */
record PathsSection(EnableServer server) implements Section {
  private static final int MAX_ROWS = 200;

  @Override
  public Optional<Map<String, ?>> contentFor(Viewer viewer) {
    if (!viewer.isOperator()) {
      return Optional.empty();
    }
    List<NetInfo> paths = new ArrayList<>(server.paths());
    Collections.reverse(paths);
    return Optional.of(
        Map.of(
            "count", paths.size(),
            "paths", paths.stream().limit(MAX_ROWS).map(this::row).toList(),
            "aggregates", aggregates(paths),
            "anomalies", server.anomalies().stream().map(PathsSection::anomaly).toList()));
  }

  private Map<String, Object> row(NetInfo path) {
    Advice advice = path.advice();
    Map<String, Object> row = new LinkedHashMap<>();
    row.put("host", hostOf(path));
    row.put("address", path.remote().getHostAddress());
    row.put("local", path.local().getHostAddress());
    row.put("direction", word(path.direction()));
    advice.rtt().ifPresent(rtt -> row.put("rtt_ms", rtt.toNanos() / 1e6));
    advice.bottleneckBitsPerSecond().ifPresent(rate -> row.put("bottleneck", rate));
    advice.throughputBitsPerSecond().ifPresent(rate -> row.put("throughput", rate));
    advice.lossRate().ifPresent(rate -> row.put("loss", rate));
    advice.aggregate().ifPresent(name -> row.put("aggregate", name));
    row.put("streams", advice.streams());
    row.put("buffer_bytes", advice.bufferBytes());
    row.put("reason", advice.reason());
    row.put("history", server.history(path).stream().map(PathsSection::point).toList());
    return row;
  }

  /** The time, round trip, bottleneck and throughput. */
  private static double[] point(Measurement result) {
    return new double[] {
      result.time().toEpochMilli() / 1e3,
      result.rtt().map(rtt -> rtt.toNanos() / 1e6).orElse(Double.NaN),
      orGap(result.bottleneckBitsPerSecond()),
      orGap(result.throughputBitsPerSecond())
    };
  }

  private static double orGap(OptionalLong rate) {
    return rate.isPresent() ? (double) rate.getAsLong() : Double.NaN;
  }

  private static List<Map<String, ?>> aggregates(List<NetInfo> paths) {
    Map<List<?>, List<NetInfo>> members = new LinkedHashMap<>();
    for (NetInfo path : paths) {
      path.advice()
          .aggregate()
          .ifPresent(
              name ->
                  members
                      .computeIfAbsent(
                          List.of(name, path.local(), path.direction()), key -> new ArrayList<>())
                      .add(path));
    }
    return members.values().stream().limit(MAX_ROWS).map(PathsSection::aggregate).toList();
  }

  private static Map<String, ?> aggregate(List<NetInfo> members) {
    NetInfo first = members.get(0);
    return Map.of(
        "name", first.advice().aggregate().orElseThrow(),
        "direction", word(first.direction()),
        "bottleneck", orGap(first.advice().bottleneckBitsPerSecond()),
        "count", members.size(),
        "hosts", members.stream().limit(5).map(PathsSection::hostOf).toList());
  }

  private static Map<String, ?> anomaly(Anomaly anomaly) {
    return Map.of(
        "time", anomaly.time().toEpochMilli() / 1e3,
        "address", anomaly.remote().getHostAddress(),
        "direction", word(anomaly.direction()),
        "kind", word(anomaly.kind()),
        "metric", word(anomaly.metric()),
        "expected", anomaly.expected(),
        "observed", anomaly.observed());
  }

  /** The name that came with the address, if any. Nothing is looked up. */
  private static String hostOf(NetInfo path) {
    return new InetSocketAddress(path.remote(), 0).getHostString();
  }

  private static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
