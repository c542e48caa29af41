package org.enablegrid.model;

import static java.util.Objects.requireNonNull;

import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The result of one test of a path. Immutable. What the test could not tell is empty. */
public final class Measurement {
  /** The name under which real transfers are recorded. */
  public static final String TRANSFER = "transfer";

  private final String test;
  private final Instant time;
  private final @Nullable Duration rtt;
  private final long bottleneckBitsPerSecond;
  private final long throughputBitsPerSecond;
  private final double lossRate;
  private final int streams;
  private final List<InetAddress> route;
  private final @Nullable InetAddress bottleneckRouter;
  private final String note;

  private Measurement(Builder builder) {
    test = builder.test;
    time = builder.time;
    rtt = builder.rtt;
    bottleneckBitsPerSecond = builder.bottleneckBitsPerSecond;
    throughputBitsPerSecond = builder.throughputBitsPerSecond;
    lossRate = builder.lossRate;
    streams = builder.streams;
    route = builder.route;
    bottleneckRouter = builder.bottleneckRouter;
    note = builder.note;
  }

  /** Starts the result of the named test. */
  public static Builder builder(String test) {
    return new Builder(requireNonNull(test));
  }

  /** Returns a builder that holds this result. */
  public Builder toBuilder() {
    Builder builder = new Builder(test);
    builder.time = time;
    builder.rtt = rtt;
    builder.bottleneckBitsPerSecond = bottleneckBitsPerSecond;
    builder.throughputBitsPerSecond = throughputBitsPerSecond;
    builder.lossRate = lossRate;
    builder.streams = streams;
    builder.route = route;
    builder.bottleneckRouter = bottleneckRouter;
    builder.note = note;
    return builder;
  }

  /** Returns the name of the probe, or {@link #TRANSFER}. */
  public String test() {
    return test;
  }

  /** Returns when the result was recorded; the epoch until then. */
  public Instant time() {
    return time;
  }

  /** Returns the round-trip time. */
  public Optional<Duration> rtt() {
    return Optional.ofNullable(rtt);
  }

  /** Returns the capacity of the narrowest link. */
  public OptionalLong bottleneckBitsPerSecond() {
    return Checks.ifPositive(bottleneckBitsPerSecond);
  }

  /** Returns the rate that was achieved, which the bottleneck is at least. */
  public OptionalLong throughputBitsPerSecond() {
    return Checks.ifPositive(throughputBitsPerSecond);
  }

  /** Returns the share of packets that were lost, from 0 to 1. */
  public OptionalDouble lossRate() {
    return lossRate < 0 ? OptionalDouble.empty() : OptionalDouble.of(lossRate);
  }

  /** Returns the number of streams that achieved the throughput. */
  public OptionalInt streams() {
    return Checks.ifPositive(streams);
  }

  /** Returns the hops that answered, nearest first. */
  public List<InetAddress> route() {
    return route;
  }

  /** Returns the router at the far end of the narrowest link. */
  public Optional<InetAddress> bottleneckRouter() {
    return Optional.ofNullable(bottleneckRouter);
  }

  /** Returns how the test went, or why it could tell nothing, for people. May be empty. */
  public String note() {
    return note;
  }

  /**
   * Collects a result; each method sets the like-named property. Not thread-safe. A figure that
   * cannot be is refused with {@link IllegalArgumentException}.
   */
  public static final class Builder {
    private final String test;
    private Instant time = Instant.EPOCH;
    private @Nullable Duration rtt;
    private long bottleneckBitsPerSecond;
    private long throughputBitsPerSecond;
    private double lossRate = -1;
    private int streams;
    private List<InetAddress> route = List.of();
    private @Nullable InetAddress bottleneckRouter;
    private String note = "";

    private Builder(String test) {
      this.test = test;
    }

    public Builder time(Instant time) {
      this.time = requireNonNull(time);
      return this;
    }

    public Builder rtt(Duration rtt) {
      this.rtt = Checks.rtt(rtt);
      return this;
    }

    public Builder bottleneckBitsPerSecond(long rate) {
      bottleneckBitsPerSecond = Checks.positive("bottleneck", rate);
      return this;
    }

    public Builder throughputBitsPerSecond(long rate) {
      throughputBitsPerSecond = Checks.positive("throughput", rate);
      return this;
    }

    public Builder lossRate(double rate) {
      lossRate = Checks.lossRate(rate);
      return this;
    }

    public Builder streams(int streams) {
      this.streams = (int) Checks.positive("number of streams", streams);
      return this;
    }

    public Builder route(List<InetAddress> hops) {
      route = List.copyOf(hops);
      return this;
    }

    public Builder bottleneckRouter(InetAddress router) {
      bottleneckRouter = requireNonNull(router);
      return this;
    }

    public Builder note(String note) {
      this.note = requireNonNull(note);
      return this;
    }

    public Measurement build() {
      return new Measurement(this);
    }
  }
}
