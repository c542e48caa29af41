package org.enablegrid.spi;

import java.net.Inet4Address;
import java.util.Optional;
import org.enablegrid.model.Subnet;

/** Groups by a fixed prefix length. */
record BySubnet(int ipv4Bits, int ipv6Bits) implements AggregationPolicy {
  BySubnet {
    if (ipv4Bits < 0 || ipv4Bits > 32 || ipv6Bits < 0 || ipv6Bits > 128) {
      throw new IllegalArgumentException(
          "prefix lengths go up to 32 for IPv4 and 128 for IPv6, not "
              + ipv4Bits
              + " and "
              + ipv6Bits);
    }
  }

  @Override
  public Optional<String> aggregateOf(Host host) {
    int bits = host.address() instanceof Inet4Address ? ipv4Bits : ipv6Bits;
    return Optional.of(Subnet.of(host.address(), bits).toString());
  }
}
