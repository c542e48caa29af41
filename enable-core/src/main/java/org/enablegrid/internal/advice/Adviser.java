package org.enablegrid.internal.advice;

import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.enablegrid.internal.history.Estimate;
import org.enablegrid.internal.history.Estimate.Figure;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.PathTable;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.util.Units;
import org.enablegrid.model.Abilities;
import org.enablegrid.model.Advice;
import org.enablegrid.model.AdviceOverride;
import org.enablegrid.model.Direction;
import org.enablegrid.model.NetInfo;
import org.enablegrid.model.Source;
import org.jspecify.annotations.Nullable;

/** Combines an estimate, the operator's overrides and both kernels into advice. Thread-safe. */
public final class Adviser {

  private final List<AdviceOverride> overrides;
  private volatile @Nullable KernelLimits kernel;

  /** With a null kernel, this host's is read when first needed. */
  public Adviser(List<AdviceOverride> overrides, @Nullable KernelLimits kernel) {
    this.overrides = List.copyOf(overrides);
    this.kernel = kernel;
  }

  public KernelLimits kernel() {
    KernelLimits known = kernel;
    if (known == null) {
      known = KernelLimits.ofThisHost();
      kernel = known;
    }
    return known;
  }

  /** Returns the narrowest override that covers a host. */
  public @Nullable AdviceOverride overrideFor(InetAddress remote) {
    AdviceOverride best = null;
    for (AdviceOverride override : overrides) {
      if (override.hosts().contains(remote)
          && (best == null || override.hosts().prefixLength() >= best.hosts().prefixLength())) {
        best = override;
      }
    }
    return best;
  }

  /** Returns whether an override and an estimate leave nothing to measure. */
  public boolean suffices(InetAddress remote, Estimate estimate) {
    AdviceOverride override = overrideFor(remote);
    if (override == null) {
      return estimate.isComplete();
    }
    return (override.streams().isPresent() && override.bufferBytes().isPresent())
        || overridden(estimate, override, 0).isComplete();
  }

  /** Advises from an override or remembered figures; gives nothing if there is neither. */
  public Optional<Advice> known(PathKey path, Estimate fresh, long nowMillis) {
    if (fresh.isEmpty() && overrideFor(path.remote()) == null) {
      return Optional.empty();
    }
    return Optional.of(advise(Question.about(path), fresh, Source.CACHE, "", nowMillis));
  }

  /** Describes every path of a table, however old its figures. */
  public List<NetInfo> describeAll(PathTable table, long nowMillis) {
    List<NetInfo> paths = new ArrayList<>();
    for (PathKey path : table.keys()) {
      Advice advice =
          advise(Question.about(path), table.estimate(path), Source.CACHE, "", nowMillis);
      paths.add(new PlainNetInfo(path, advice, table.results(path)));
    }
    return paths;
  }

  /**
   * Advises from an estimate.
   *
   * @param origin where the estimate is from, unless it is overridden, borrowed or empty
   * @param remark what to add to the reason, such as why a figure is unknown
   */
  public Advice advise(
      Question question, Estimate estimate, Source origin, String remark, long nowMillis) {
    AdviceOverride override = overrideFor(question.path().remote());
    Estimate path = override == null ? estimate : overridden(estimate, override, nowMillis);
    Source source =
        override != null
            ? Source.OVERRIDE
            : path.isEmpty() ? Source.DEFAULT : path.borrowed() ? Source.AGGREGATE : origin;

    boolean sending = question.path().direction() == Direction.SEND;
    // A rate that was achieved is only a lower bound, so leave it room to double.
    double rate =
        path.bottleneck().isKnown() ? path.bottleneck().value() : 2 * path.throughput().value();
    long window = path.rtt().isKnown() && rate > 0 ? windowBytes(path.rtt().value(), rate) : 0;
    StreamPlan plan = plan(window, path, sending, question.abilities());
    int buffer =
        sending != question.forRemote() ? plan.sendBufferBytes() : plan.receiveBufferBytes();
    int streams = plan.streams();
    if (override != null) {
      buffer = override.bufferBytes().orElse(buffer);
      streams = override.streams().orElse(streams);
    }
    long wanted = question.wantedBitsPerSecond();
    return new PlainAdvice(
        path.knownRtt(),
        whole(path.bottleneck()),
        whole(path.throughput()),
        path.lossRate().isKnown()
            ? OptionalDouble.of(path.lossRate().value())
            : OptionalDouble.empty(),
        path.isComplete() ? OptionalLong.of(window) : OptionalLong.empty(),
        buffer,
        streams,
        Optional.ofNullable(plan.congestion()),
        wanted > 0 ? Optional.of(RateOutlook.of(wanted, path)) : Optional.empty(),
        source,
        Duration.ofMillis(nowMillis - Math.min(nowMillis, path.oldestMillis())),
        describe(path, window)
            + describe(plan, override, buffer)
            + (remark.isEmpty() ? "" : "; " + remark),
        Optional.ofNullable(path.aggregate()));
  }

  private StreamPlan plan(
      long windowBytes, Estimate path, boolean sending, @Nullable Abilities abilities) {
    if (windowBytes == 0) {
      return new StreamPlan(1, 0, 0, null, false);
    }
    KernelLimits here = kernel();
    KernelLimits peer = path.peer();
    double lossRate = path.lossRate().value();
    if (abilities != null) {
      peer = peer == null ? LimitedPlan.guessPeer(here) : peer;
      return LimitedPlan.cover(windowBytes, lossRate, here, peer, sending, abilities);
    }
    peer = peer == null ? KernelLimits.STOCK : peer;
    return StreamPlan.cover(windowBytes, lossRate, sending ? here : peer, sending ? peer : here);
  }

  /** 180 ms x 45 Mbit/s is 1,012,500 bytes. Capped at a terabyte, which keeps later sums safe. */
  private static long windowBytes(double rttMillis, double bitsPerSecond) {
    return Math.max(1, Math.min(1L << 40, Math.round(rttMillis / 1e3 * bitsPerSecond / 8)));
  }

  private static Estimate overridden(Estimate path, AdviceOverride override, long nowMillis) {
    Figure rtt =
        override.rtt().isPresent()
            ? Figure.of(Units.millis(override.rtt().get()), nowMillis)
            : path.rtt();
    OptionalLong fixed = override.bottleneckBitsPerSecond();
    Figure bottleneck =
        fixed.isPresent() ? Figure.of((double) fixed.getAsLong(), nowMillis) : path.bottleneck();
    return new Estimate(
        rtt,
        bottleneck,
        path.throughput(),
        path.lossRate(),
        fixed.isPresent() ? null : path.aggregate(),
        false,
        path.peer());
  }

  private static OptionalLong whole(Figure rate) {
    return rate.isKnown() ? OptionalLong.of(Math.round(rate.value())) : OptionalLong.empty();
  }

  private static String describe(Estimate path, long window) {
    String rtt = Units.rounded(path.rtt().value()) + " ms";
    String bottleneck =
        Units.describeRate(path.bottleneck().value())
            + (path.aggregate() == null ? "" : " (shared: " + path.aggregate() + ")");
    if (path.isComplete()) {
      return rtt + " x " + bottleneck + " needs " + Units.describeBytes(window) + " in flight";
    }
    if (path.bottleneck().isKnown()) {
      return "the bottleneck is " + bottleneck + " but the RTT is unknown";
    }
    String floor =
        path.throughput().isKnown()
            ? "at least " + Units.describeRate(path.throughput().value())
            : "unknown";
    return path.isEmpty()
        ? "nothing is known of the path"
        : "the RTT is "
            + (path.rtt().isKnown() ? rtt : "unknown")
            + " and the bottleneck is "
            + floor;
  }

  private static String describe(StreamPlan plan, @Nullable AdviceOverride override, int buffer) {
    if (override != null) {
      return "; the operator's override for " + override.hosts() + " applies";
    }
    if (plan.forLoss()) {
      return "; loss holds each stream back, so it takes " + plan.streams();
    }
    if (plan.streams() > 1) {
      return "; the kernels grant one stream too little, so it takes " + plan.streams();
    }
    return buffer == 0
        ? "; one stream, with autotuning left on"
        : "; one stream, with a buffer beyond what autotuning grants";
  }
}
