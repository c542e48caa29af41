package org.enablegrid.spi;

import java.net.InetAddress;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.model.Subnet;

/**
 * Groups hosts that lie behind one bottleneck, so that measuring one measures all. Members keep
 * their own RTT, and a member that measures differently leaves.
 *
 * <p>Implementations are called under a lock from any thread: they must be quick and do no I/O.
 */
public interface AggregationPolicy {
  /**
   * What is known of a host when it is placed. Valid only during the call. Not for implementing
   * outside Enable.
   */
  interface Host {
    /** Returns its address. */
    InetAddress address();

    /** Returns the hops toward it, nearest first; none until it is traced. */
    List<InetAddress> route();

    /** Returns the router at its own bottleneck, once the {@code hops} test has found it. */
    Optional<InetAddress> bottleneckRouter();

    /** Returns the bottleneck of an aggregate that already exists. */
    OptionalLong bitsPerSecondOf(String aggregate);
  }

  /** Returns the name of the host's aggregate, or nothing if it stands alone. */
  Optional<String> aggregateOf(Host host);

  /** Returns the tests that a server must run, rarely, to place a host. */
  default List<String> tests() {
    return List.of();
  }

  /** Measures every path for itself. This is the default. */
  static AggregationPolicy perPair() {
    return new PerPair();
  }

  /**
   * Groups hosts whose addresses share their first bits, such as 24 and 64.
   *
   * @throws IllegalArgumentException if a length is longer than such an address
   */
  static AggregationPolicy bySubnet(int ipv4PrefixLength, int ipv6PrefixLength) {
    return new BySubnet(ipv4PrefixLength, ipv6PrefixLength);
  }

  /** Groups hosts by the longest of these routed prefixes that holds them. */
  static AggregationPolicy byPrefixes(Collection<Subnet> prefixes) {
    return new ByPrefixes(prefixes);
  }

  /** Measures each host once, then groups those whose bottleneck is at the same router. */
  static AggregationPolicy byBottleneck() {
    return new ByBottleneck(0);
  }

  /**
   * As {@link #byBottleneck}, but a host whose route crosses a known bottleneck of at most this
   * rate joins it without being measured.
   */
  static AggregationPolicy bySlowBottleneck(long maxBitsPerSecond) {
    if (maxBitsPerSecond <= 0) {
      throw new IllegalArgumentException("the rate must be positive, not " + maxBitsPerSecond);
    }
    return new ByBottleneck(maxBitsPerSecond);
  }
}
