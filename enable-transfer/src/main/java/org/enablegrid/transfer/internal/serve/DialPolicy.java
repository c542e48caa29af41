package org.enablegrid.transfer.internal.serve;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.model.Subnet;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;

/**
 * Which addresses a server may connect to for a client. Names are looked up once, and only the
 * addresses that pass are ever dialled, so a name that changes its answer gains nothing.
 *
 * @param networks the only ones allowed; if empty, any that leads to another host of the Internet
 */
public record DialPolicy(List<Subnet> networks, Resolver resolver) {

  /** Blocks to look a name up. */
  public interface Resolver {
    InetAddress[] addressesOf(String host) throws UnknownHostException;
  }

  /**
   * Blocks. Returns the site with one allowed address for each host that has one.
   *
   * @throws TransferException if none has
   */
  Site vet(Site site, InetAddress caller) throws TransferException {
    List<String> allowed = new ArrayList<>();
    List<TransferException> refusals = new ArrayList<>();
    for (String host : site.hosts()) {
      try {
        allowed.add(vet(HostPort.parse(host, HostPort.DEFAULT_PORT), caller));
      } catch (TransferException refused) {
        refusals.add(refused);
      }
    }
    if (allowed.isEmpty()) {
      throw refusals.get(0);
    }
    return Site.of(site.name(), allowed, site.token());
  }

  private String vet(HostPort host, InetAddress caller) throws TransferException {
    InetAddress[] addresses;
    try {
      addresses = resolver.addressesOf(host.host());
    } catch (UnknownHostException e) {
      throw new TransferException(
          TransferException.Code.UNREACHABLE, "the name " + host.host() + " is unknown there", e);
    }
    for (InetAddress address : addresses) {
      if (allows(address, caller)) {
        return new HostPort(address.getHostAddress(), host.port()).toString();
      }
    }
    throw refusal(host.host());
  }

  /** Passes if an address that has been looked up is allowed. */
  void vet(InetSocketAddress address, InetAddress caller) throws TransferException {
    if (!allows(address.getAddress(), caller)) {
      throw refusal(address.getHostString());
    }
  }

  private static TransferException refusal(String host) {
    return new TransferException(
        TransferException.Code.PERMISSION_DENIED,
        "the server may not connect to "
            + host
            + " (its operator can allow that with dial-networks)");
  }

  private boolean allows(InetAddress address, InetAddress caller) {
    if (address.isAnyLocalAddress() || address.isMulticastAddress()) {
      return false;
    }
    // Link-local holds a cloud's metadata service, and loopback what trusts its own host.
    boolean sensitive =
        address.isLinkLocalAddress()
            || (address.isLoopbackAddress() && !caller.isLoopbackAddress());
    if (networks.isEmpty()) {
      return !sensitive;
    }
    return networks.stream()
        .filter(network -> network.contains(address))
        .anyMatch(network -> !sensitive || network.prefixLength() >= reservedPrefixLength(address));
  }

  /** A network that is wider than the reserved one holds it only by chance. */
  private static int reservedPrefixLength(InetAddress address) {
    if (address instanceof Inet4Address) {
      return address.isLoopbackAddress() ? 8 : 16;
    }
    return address.isLoopbackAddress() ? 128 : 10;
  }
}
