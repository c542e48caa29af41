package org.enablegrid.spi;

import java.net.InetAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Groups by bottleneck router.
 *
 * @param slowBitsPerSecond the fastest known bottleneck that a route alone places a host behind; 0
 *     for none
 */
record ByBottleneck(long slowBitsPerSecond) implements AggregationPolicy {
  @Override
  public Optional<String> aggregateOf(Host host) {
    if (host.bottleneckRouter().isPresent()) {
      return host.bottleneckRouter().map(ByBottleneck::name);
    }
    return host.route().stream()
        .map(ByBottleneck::name)
        .filter(name -> host.bitsPerSecondOf(name).orElse(Long.MAX_VALUE) <= slowBitsPerSecond)
        .min(Comparator.comparingLong(name -> host.bitsPerSecondOf(name).orElseThrow()));
  }

  @Override
  public List<String> tests() {
    return slowBitsPerSecond > 0 ? List.of("traceroute", "hops") : List.of("hops");
  }

  private static String name(InetAddress router) {
    return "via " + router.getHostAddress();
  }
}
