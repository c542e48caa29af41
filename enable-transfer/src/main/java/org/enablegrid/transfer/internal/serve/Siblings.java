package org.enablegrid.transfer.internal.serve;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.transfer.internal.wire.Order;
import org.enablegrid.transfer.model.Site;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The other hosts of this server's site, as a transfer that it runs for a caller may use them. */
final class Siblings {
  private static final Logger LOG = LoggerFactory.getLogger(Siblings.class);

  private Siblings() {}

  /** Blocks. The hosts of the order's own site that the caller may have dialled, less this one. */
  static List<String> vet(Order order, Caller caller, Serving serving, Outbound outbound) {
    if (order.homeHosts().size() < 2 || order.peers().isEmpty()) {
      return List.of();
    }
    try {
      List<String> others = new ArrayList<>();
      for (String host :
          outbound.vet(Site.of(order.home(), order.homeHosts(), () -> ""), caller).hosts()) {
        if (!isThisServer(
            HostPort.parse(host, HostPort.DEFAULT_PORT), serving.advice().address())) {
          others.add(host);
        }
      }
      return others;
    } catch (IOException refused) {
      LOG.info("The other hosts of this site are not used: {}", refused.getMessage());
      return List.of();
    }
  }

  private static boolean isThisServer(HostPort host, InetSocketAddress bound) throws IOException {
    InetAddress address = InetAddress.getByName(host.host());
    return host.port() == bound.getPort()
        && (bound.getAddress().isAnyLocalAddress()
            ? NetworkInterface.getByInetAddress(address) != null
            : address.equals(bound.getAddress()));
  }

  /** Each as a site of its own, with a token that allows no more than the caller's. */
  static List<Site> of(Order vetted, Caller caller, Serving serving) {
    SiblingToken token = new SiblingToken(serving.tokens(), caller.rights().grant());
    return vetted.homeHosts().stream()
        .map(host -> Site.of(vetted.home(), List.of(host), token))
        .toList();
  }
}
