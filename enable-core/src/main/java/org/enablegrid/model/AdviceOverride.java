package org.enablegrid.model;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * An operator's word on the paths to some hosts, in both directions. What it leaves unset is worked
 * out as usual. Where several overrides match, the narrowest network wins.
 *
 * <p>Immutable: each {@code with} method returns a copy, and throws {@link
 * IllegalArgumentException} for a figure that cannot be.
 */
public final class AdviceOverride {
  private final Subnet hosts;
  private final @Nullable Duration rtt;
  private final long bottleneckBitsPerSecond;
  private final int bufferBytes;
  private final int streams;

  private AdviceOverride(
      Subnet hosts,
      @Nullable Duration rtt,
      long bottleneckBitsPerSecond,
      int bufferBytes,
      int streams) {
    this.hosts = hosts;
    this.rtt = rtt;
    this.bottleneckBitsPerSecond = bottleneckBitsPerSecond;
    this.bufferBytes = bufferBytes;
    this.streams = streams;
  }

  /** Starts an override for the hosts of a network. */
  public static AdviceOverride of(Subnet hosts) {
    return new AdviceOverride(requireNonNull(hosts), null, 0, -1, 0);
  }

  /** Fixes the round-trip time. */
  public AdviceOverride withRtt(Duration rtt) {
    return new AdviceOverride(
        hosts, Checks.rtt(rtt), bottleneckBitsPerSecond, bufferBytes, streams);
  }

  /** Fixes the bottleneck. */
  public AdviceOverride withBottleneckBitsPerSecond(long rate) {
    return new AdviceOverride(
        hosts, rtt, Checks.positive("bottleneck", rate), bufferBytes, streams);
  }

  /** Fixes each stream's buffer; 0 leaves it to autotuning. */
  public AdviceOverride withBufferBytes(int bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("the buffer must be 0 or more, not " + bytes);
    }
    return new AdviceOverride(hosts, rtt, bottleneckBitsPerSecond, bytes, streams);
  }

  /** Fixes the number of streams. */
  public AdviceOverride withStreams(int streams) {
    return new AdviceOverride(
        hosts,
        rtt,
        bottleneckBitsPerSecond,
        bufferBytes,
        (int) Checks.positive("number of streams", streams));
  }

  /** Returns the hosts that it applies to. */
  public Subnet hosts() {
    return hosts;
  }

  /** Returns the fixed round-trip time. */
  public Optional<Duration> rtt() {
    return Optional.ofNullable(rtt);
  }

  /** Returns the fixed bottleneck. */
  public OptionalLong bottleneckBitsPerSecond() {
    return Checks.ifPositive(bottleneckBitsPerSecond);
  }

  /** Returns the fixed buffer. */
  public OptionalInt bufferBytes() {
    return bufferBytes < 0 ? OptionalInt.empty() : OptionalInt.of(bufferBytes);
  }

  /** Returns the fixed number of streams. */
  public OptionalInt streams() {
    return Checks.ifPositive(streams);
  }
}
