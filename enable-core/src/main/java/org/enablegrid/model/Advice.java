package org.enablegrid.model;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * How to fill one direction of one path. What is not known is empty, never guessed.
 *
 * <p>Immutable. Not for implementing outside Enable.
 */
public interface Advice {
  /** Returns the round-trip time without queueing. */
  Optional<Duration> rtt();

  /** Returns the capacity of the narrowest link, headers included. */
  OptionalLong bottleneckBitsPerSecond();

  /** Returns the rate that the latest transfer or throughput test achieved. */
  OptionalLong throughputBitsPerSecond();

  /** Returns the share of packets that recent transfers lost, from 0 to 1. */
  OptionalDouble lossRate();

  /** Returns RTT x bottleneck: the bytes that all streams together must keep in flight. */
  OptionalLong windowBytes();

  /**
   * Returns the socket buffer to request for each stream at this end: the receive buffer when
   * receiving, the send buffer when sending. 0 means that the kernel's autotuning does better.
   */
  int bufferBytes();

  /** Returns the number of parallel streams, at least 1. */
  int streams();

  /** Returns a congestion control that the sender permits and that beats its default here. */
  Optional<String> congestionControl();

  /** Returns the prospect of {@link AdviceRequest#withWantedBitsPerSecond}, if one was given. */
  Optional<Outlook> outlook();

  /** Returns where the figures came from. */
  Source source();

  /** Returns how long ago the figures were measured; zero for overrides and defaults. */
  Duration age();

  /** Returns a sentence for people that explains the advice. Its wording may change. */
  String reason();

  /** Returns the name of the aggregate whose bottleneck this path shares. */
  Optional<String> aggregate();
}
