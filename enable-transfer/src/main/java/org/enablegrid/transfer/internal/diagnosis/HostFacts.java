package org.enablegrid.transfer.internal.diagnosis;

import java.util.Optional;

/**
 * What a host says of itself.
 *
 * @param tcp empty where there is no Linux to ask
 * @param link the interface that faces the peer
 * @param busy the share of its processors' time in use since it was last asked
 * @param clockMicros since 1970
 * @param maxBytesPerSecond a server's total rate; 0 if it has none
 */
public record HostFacts(
    Optional<Tcp> tcp, Link link, double busy, long clockMicros, long maxBytesPerSecond) {
  /** The settings under net.ipv4, which hold for IPv6 too. */
  public record Tcp(
      boolean sack,
      boolean timestamps,
      boolean windowScaling,
      boolean moderatesReceiveBuffer,
      Sizes receive,
      Sizes send) {
    /** How large an untuned socket's receive buffer can get. */
    long receiveCapBytes() {
      return moderatesReceiveBuffer ? receive.mostBytes : receive.firstBytes;
    }
  }

  /** The three numbers of tcp_rmem or tcp_wmem. */
  public record Sizes(long leastBytes, long firstBytes, long mostBytes) {}

  /**
   * A network interface.
   *
   * @param mtuBytes 0 if unknown
   */
  public record Link(String name, int mtuBytes) {
    public static final Link UNKNOWN = new Link("", 0);

    /** A peer chooses the name, and it goes into a command that someone will run as root. */
    public Link {
      name = name.matches("\\w[\\w.-]{0,14}") ? name : "INTERFACE";
    }
  }
}
