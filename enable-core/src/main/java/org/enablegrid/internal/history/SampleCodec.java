package org.enablegrid.internal.history;

import java.net.InetAddress;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.internal.util.Struct;
import org.enablegrid.internal.util.Units;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;
import org.jspecify.annotations.Nullable;

/** The named members that results have in the cache, the database and XML-RPC alike. */
public final class SampleCodec {
  private SampleCodec() {}

  public static Map<String, Object> encode(Sample sample) {
    Map<String, Object> members = encode(sample.path());
    members.putAll(encode(sample.measurement()));
    if (sample.peer() != null) {
      members.put("kernel", encode(sample.peer()));
    }
    return members;
  }

  public static Map<String, Object> encode(PathKey path) {
    Map<String, Object> members = new LinkedHashMap<>();
    members.put("local", path.local().getHostAddress());
    members.put("remote", path.remote().getHostAddress());
    members.put("direction", Struct.nameOf(path.direction()));
    return members;
  }

  public static Map<String, Object> encode(Measurement result) {
    Map<String, Object> members = new LinkedHashMap<>();
    members.put("test", result.test());
    members.put("time_s", result.time().toEpochMilli() / 1e3);
    if (result.rtt().isPresent()) {
      members.put("rtt_ms", Units.millis(result.rtt().get()));
    }
    putMegabits(members, "bottleneck_mbps", result.bottleneckBitsPerSecond());
    putMegabits(members, "throughput_mbps", result.throughputBitsPerSecond());
    if (result.lossRate().isPresent()) {
      members.put("loss_rate", result.lossRate().getAsDouble());
    }
    if (result.streams().isPresent()) {
      members.put("streams", result.streams().getAsInt());
    }
    if (!result.route().isEmpty()) {
      members.put("route", result.route().stream().map(InetAddress::getHostAddress).toList());
    }
    if (result.bottleneckRouter().isPresent()) {
      members.put("bottleneck_router", result.bottleneckRouter().get().getHostAddress());
    }
    if (!result.note().isEmpty()) {
      members.put("note", result.note());
    }
    return members;
  }

  /** Sizes are doubles, because XML-RPC has no 64-bit integer. */
  public static Map<String, Object> encode(KernelLimits kernel) {
    Map<String, Object> members = new LinkedHashMap<>();
    members.put("tcp_rmem", (double) kernel.autoReceiveBytes());
    members.put("tcp_wmem", (double) kernel.autoSendBytes());
    members.put("rmem_max", (double) kernel.maxReceiveRequestBytes());
    members.put("wmem_max", (double) kernel.maxSendRequestBytes());
    members.put("congestion", kernel.defaultCongestion());
    members.put("allowed_congestion", kernel.allowedCongestion());
    members.put("cores", kernel.cores());
    return members;
  }

  public static void putMegabits(Map<String, Object> members, String name, OptionalLong bits) {
    if (bits.isPresent()) {
      members.put(name, bits.getAsLong() / 1e6);
    }
  }

  public static Sample sample(Struct members) {
    return new Sample(path(members), measurement(members), kernel(members));
  }

  public static PathKey path(Struct members) {
    return new PathKey(
        Addresses.parse(members.text("local")),
        Addresses.parse(members.text("remote")),
        members.choice("direction", Direction.values()));
  }

  /** Reads a result; one that names no test is a transfer's. */
  public static Measurement measurement(Struct members) {
    Measurement.Builder result =
        Measurement.builder(members.text("test", Measurement.TRANSFER))
            .time(Instant.ofEpochMilli(Math.round(members.number("time_s", 0) * 1e3)))
            .note(members.text("note", ""));
    if (members.has("rtt_ms")) {
      result.rtt(Units.ofMillis(members.number("rtt_ms")));
    }
    if (members.has("bottleneck_mbps")) {
      result.bottleneckBitsPerSecond(Units.ofMegabits(members.number("bottleneck_mbps")));
    }
    if (members.has("throughput_mbps")) {
      result.throughputBitsPerSecond(Units.ofMegabits(members.number("throughput_mbps")));
    }
    if (members.has("loss_rate")) {
      result.lossRate(members.number("loss_rate"));
    }
    if (members.has("streams")) {
      result.streams((int) members.number("streams"));
    }
    if (members.has("route")) {
      result.route(members.texts("route").stream().map(Addresses::parse).toList());
    }
    if (members.has("bottleneck_router")) {
      result.bottleneckRouter(Addresses.parse(members.text("bottleneck_router")));
    }
    return result.build();
  }

  /** Reads the member {@code kernel}, if there is one. */
  public static @Nullable KernelLimits kernel(Struct outer) {
    if (!outer.has("kernel")) {
      return null;
    }
    Struct members = outer.struct("kernel");
    return new KernelLimits(
        size(members, "tcp_rmem"),
        size(members, "tcp_wmem"),
        size(members, "rmem_max"),
        size(members, "wmem_max"),
        members.text("congestion", "cubic"),
        members.texts("allowed_congestion"),
        (int) Math.max(1, Math.min(4096, members.number("cores", 1))));
  }

  private static long size(Struct members, String name) {
    return (long) Math.max(4096, Math.min(Integer.MAX_VALUE, members.number(name)));
  }
}
