package org.enablegrid.internal.history;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.util.Units;
import org.enablegrid.model.Measurement;
import org.jspecify.annotations.Nullable;

/**
 * What a path's history comes to.
 *
 * @param rtt in milliseconds
 * @param bottleneck in bits a second
 * @param throughput the latest rate achieved, in bits a second
 * @param aggregate the aggregate that the bottleneck is from
 * @param borrowed whether only other members have measured that bottleneck
 * @param peer what the remote kernel grants, if it ever said
 */
public record Estimate(
    Figure rtt,
    Figure bottleneck,
    Figure throughput,
    Figure lossRate,
    @Nullable String aggregate,
    boolean borrowed,
    @Nullable KernelLimits peer) {
  public static final Estimate NOTHING =
      new Estimate(
          Figure.UNKNOWN, Figure.UNKNOWN, Figure.UNKNOWN, Figure.UNKNOWN, null, false, null);

  /**
   * One estimated figure.
   *
   * @param millis when it was last measured
   * @param inDoubt whether the latest values may be the start of a shift
   */
  public record Figure(double value, long millis, boolean steady, boolean inDoubt) {
    public static final Figure UNKNOWN = new Figure(-1, 0, false, false);

    public static Figure of(double value, long millis) {
      return new Figure(value, millis, false, false);
    }

    static Figure of(Series series) {
      return series.isEmpty()
          ? UNKNOWN
          : new Figure(
              series.estimate(), series.latestMillis(), series.isSteady(), series.isInDoubt());
    }

    public boolean isKnown() {
      return value >= 0;
    }

    /** Forgets a figure that is too old, or that a clock set back has left far in the future. */
    Figure within(long maxAgeMillis, long nowMillis) {
      return Math.abs(nowMillis - millis) <= maxAgeMillis ? this : UNKNOWN;
    }
  }

  /** Keeps only the figures of at most this age. */
  public Estimate within(long maxAgeMillis, long nowMillis) {
    Figure freshBottleneck = bottleneck.within(maxAgeMillis, nowMillis);
    boolean shared = freshBottleneck.isKnown();
    return new Estimate(
        rtt.within(maxAgeMillis, nowMillis),
        freshBottleneck,
        throughput.within(maxAgeMillis, nowMillis),
        lossRate.within(maxAgeMillis, nowMillis),
        shared ? aggregate : null,
        shared && borrowed,
        peer);
  }

  public Estimate withPeer(@Nullable KernelLimits limits) {
    return new Estimate(
        rtt, bottleneck, throughput, lossRate, aggregate, borrowed, limits == null ? peer : limits);
  }

  /** Puts a result's own figures in place of the estimated ones. */
  public Estimate with(Measurement result, long millis) {
    OptionalLong rate = result.bottleneckBitsPerSecond();
    return new Estimate(
        result.rtt().isPresent() ? Figure.of(Units.millis(result.rtt().get()), millis) : rtt,
        rate.isPresent() ? Figure.of((double) rate.getAsLong(), millis) : bottleneck,
        throughput,
        lossRate,
        rate.isPresent() ? null : aggregate,
        rate.isEmpty() && borrowed,
        peer);
  }

  public Optional<Duration> knownRtt() {
    return rtt.isKnown() ? Optional.of(Units.ofMillis(rtt.value())) : Optional.empty();
  }

  public boolean isEmpty() {
    return !rtt.isKnown() && !bottleneck.isKnown() && !throughput.isKnown();
  }

  /** Returns whether a window can be computed. */
  public boolean isComplete() {
    return rtt.isKnown() && bottleneck.isKnown();
  }

  /** Returns when the older of RTT and rate was measured; the largest long if neither was. */
  public long oldestMillis() {
    Figure rate = bottleneck.isKnown() ? bottleneck : throughput;
    return Math.min(
        rtt.isKnown() ? rtt.millis() : Long.MAX_VALUE,
        rate.isKnown() ? rate.millis() : Long.MAX_VALUE);
  }
}
