package org.enablegrid.model;

import static java.util.Objects.requireNonNull;

import java.net.InetAddress;
import java.time.Duration;

/**
 * What one transfer achieved. Immutable: each {@code with} method returns a copy, and throws {@link
 * IllegalArgumentException} for a figure that cannot be.
 */
public final class Observation {
  private final InetAddress local;
  private final InetAddress remote;
  private final Direction direction;
  private final long bytes;
  private final Measurement figures;

  private Observation(
      InetAddress local, InetAddress remote, Direction direction, long bytes, Measurement figures) {
    this.local = requireNonNull(local);
    this.remote = requireNonNull(remote);
    this.direction = requireNonNull(direction);
    this.bytes = bytes;
    this.figures = figures;
  }

  /** Describes a transfer. Its rate counts only as a lower bound on the bottleneck. */
  public static Observation of(
      InetAddress local, InetAddress remote, Direction direction, long bytes, Duration elapsed) {
    if (bytes < 0 || elapsed.isNegative()) {
      throw new IllegalArgumentException(
          "a transfer cannot move " + bytes + " bytes in " + elapsed);
    }
    Measurement.Builder figures = Measurement.builder(Measurement.TRANSFER);
    double seconds = elapsed.getSeconds() + elapsed.getNano() / 1e9;
    // Less than this fits in socket buffers and slow start, so its rate says nothing of the path.
    if (bytes >= 1 << 20 && seconds > 0) {
      figures.throughputBitsPerSecond(Math.max(1, Math.round(bytes * 8.0 / seconds)));
    }
    return new Observation(local, remote, direction, bytes, figures.build());
  }

  /** Adds the least round-trip time that the transfer saw. */
  public Observation withRtt(Duration rtt) {
    return with(figures.toBuilder().rtt(rtt));
  }

  /** Adds the bottleneck. Give it only if the link itself was what limited the transfer. */
  public Observation withBottleneckBitsPerSecond(long rate) {
    return with(figures.toBuilder().bottleneckBitsPerSecond(rate));
  }

  /** Adds the share of packets that were sent again, from 0 to 1. */
  public Observation withLossRate(double rate) {
    return with(figures.toBuilder().lossRate(rate));
  }

  /** Adds the number of streams that the transfer ended with. */
  public Observation withStreams(int streams) {
    return with(figures.toBuilder().streams(streams));
  }

  private Observation with(Measurement.Builder changed) {
    return new Observation(local, remote, direction, bytes, changed.build());
  }

  /** Returns this host's end of the path. */
  public InetAddress local() {
    return local;
  }

  /** Returns the other end of the path. */
  public InetAddress remote() {
    return remote;
  }

  /** Returns which way the data flowed. */
  public Direction direction() {
    return direction;
  }

  /** Returns how much was moved. */
  public long bytes() {
    return bytes;
  }

  /** Returns what the transfer says of the path. Under 1 MiB, that includes no throughput. */
  public Measurement measurement() {
    return figures;
  }
}
