package org.enablegrid.internal.rpc;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.internal.advice.PlainAdvice;
import org.enablegrid.internal.advice.PlainNetInfo;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.SampleCodec;
import org.enablegrid.internal.util.Struct;
import org.enablegrid.internal.util.Units;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.model.NetInfo;
import org.enablegrid.model.Outlook;
import org.enablegrid.model.Source;

/** Advice and hosts as XML-RPC structs. What is unknown is left out. */
public final class AdviceCodec {
  private AdviceCodec() {}

  public static Map<String, Object> encode(Advice advice) {
    Map<String, Object> members = new LinkedHashMap<>();
    advice.rtt().ifPresent(rtt -> members.put("rtt_ms", Units.millis(rtt)));
    SampleCodec.putMegabits(members, "bottleneck_mbps", advice.bottleneckBitsPerSecond());
    SampleCodec.putMegabits(members, "throughput_mbps", advice.throughputBitsPerSecond());
    advice.lossRate().ifPresent(rate -> members.put("loss_rate", rate));
    advice.windowBytes().ifPresent(bytes -> members.put("window_bytes", whole(bytes)));
    members.put("buffer_bytes", advice.bufferBytes());
    members.put("streams", advice.streams());
    advice.congestionControl().ifPresent(name -> members.put("congestion_control", name));
    advice.outlook().ifPresent(outlook -> members.put("outlook", Struct.nameOf(outlook)));
    advice.aggregate().ifPresent(name -> members.put("aggregate", name));
    members.put("source", Struct.nameOf(advice.source()));
    members.put("age_s", advice.age().toMillis() / 1e3);
    members.put("reason", advice.reason());
    return members;
  }

  /** XML-RPC's integers end at 2^31; its doubles are exact far beyond. */
  private static Object whole(long value) {
    if (value > Integer.MAX_VALUE) {
      return (double) value;
    }
    return (int) value;
  }

  public static Map<String, Object> encode(NetInfo info) {
    Map<String, Object> members =
        SampleCodec.encode(new PathKey(info.local(), info.remote(), info.direction()));
    members.putAll(encode(info.advice()));
    members.put("results", info.results().stream().map(SampleCodec::encode).toList());
    return members;
  }

  public static Map<String, Object> encode(MonitoredHost host) {
    Map<String, Object> members = new LinkedHashMap<>();
    members.put("host", host.host());
    if (!host.tests().isEmpty()) {
      members.put("tests", host.tests());
    }
    host.period().ifPresent(period -> members.put("period_s", period.toMillis() / 1e3));
    return members;
  }

  public static Advice advice(Struct members) {
    Measurement figures = SampleCodec.measurement(members);
    return new PlainAdvice(
        figures.rtt(),
        figures.bottleneckBitsPerSecond(),
        figures.throughputBitsPerSecond(),
        figures.lossRate(),
        members.has("window_bytes")
            ? OptionalLong.of((long) members.number("window_bytes"))
            : OptionalLong.empty(),
        (int) members.number("buffer_bytes"),
        (int) members.number("streams"),
        text(members, "congestion_control"),
        members.has("outlook")
            ? Optional.of(members.choice("outlook", Outlook.values()))
            : Optional.empty(),
        members.choice("source", Source.values()),
        Units.ofMillis(1e3 * Math.max(0, members.number("age_s"))),
        members.text("reason"),
        text(members, "aggregate"));
  }

  public static NetInfo netInfo(Struct members) {
    List<Measurement> results =
        members.list("results").stream().map(Struct::of).map(SampleCodec::measurement).toList();
    return new PlainNetInfo(SampleCodec.path(members), advice(members), results);
  }

  public static MonitoredHost host(Struct members) {
    MonitoredHost host = MonitoredHost.of(members.text("host")).withTests(members.texts("tests"));
    return members.has("period_s")
        ? host.withPeriod(Units.ofMillis(1e3 * members.number("period_s")))
        : host;
  }

  private static Optional<String> text(Struct members, String name) {
    return members.has(name) ? Optional.of(members.text(name)) : Optional.empty();
  }
}
