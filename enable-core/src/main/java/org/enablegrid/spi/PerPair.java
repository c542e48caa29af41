package org.enablegrid.spi;

import java.util.Optional;

/** Forms no aggregates. */
record PerPair() implements AggregationPolicy {
  @Override
  public Optional<String> aggregateOf(Host host) {
    return Optional.empty();
  }
}
