package org.enablegrid.transfer.model;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** How a replication would go, as things stand. Not for implementing outside Enable. */
public interface ReplicationPlan {
  /** How one destination is fed. */
  interface Hop {
    Location destination();

    /** The destination that feeds it; empty if the source does. */
    Optional<Location> relay();

    /** The size of the files that it lacks. */
    long bytes();

    /** The rate to expect; empty if none could be measured. */
    OptionalLong bytesPerSecond();

    /** The round trip to its feeder; empty if the site did not answer, or cannot connect there. */
    Optional<Duration> rtt();

    /** From the first byte at any site to the last at this one. */
    Optional<Duration> predictedTime();

    /** The first thing that would fail there. */
    Optional<TransferException> failure();
  }

  /** One for each destination, a relay before those that it feeds. */
  List<Hop> hops();

  /** The longest of the times that can be predicted. */
  default Optional<Duration> predictedTime() {
    return hops().stream()
        .flatMap(hop -> hop.predictedTime().stream())
        .max(Comparator.naturalOrder());
  }
}
