package org.enablegrid.spi;

import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.enablegrid.model.Subnet;

/** Groups by the longest matching prefix, in a time that does not grow with a routing table. */
record ByPrefixes(Set<Subnet> prefixes) implements AggregationPolicy {
  ByPrefixes(Collection<Subnet> prefixes) {
    this(new HashSet<>(prefixes));
  }

  @Override
  public Optional<String> aggregateOf(Host host) {
    for (int bits = host.address().getAddress().length * 8; bits >= 0; bits--) {
      Subnet candidate = Subnet.of(host.address(), bits);
      if (prefixes.contains(candidate)) {
        return Optional.of(candidate.toString());
      }
    }
    return Optional.empty();
  }
}
