package org.enablegrid.transfer.internal.plan;

import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.internal.net.Network;
import org.enablegrid.transfer.internal.local.DiskPool;
import org.enablegrid.transfer.internal.remote.block.Dialling;
import org.enablegrid.transfer.internal.remote.foreign.Access;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * What all the transfers of one client share.
 *
 * @param home null except in a server that runs a transfer for a client
 */
public record Workshop(
    Network network,
    DiskPool pool,
    Dialling dialling,
    Map<String, Site> sites,
    @Nullable Home home,
    Access access) {

  /** One for transfers that name no URL. */
  public Workshop(
      Network network,
      DiskPool pool,
      Dialling dialling,
      Map<String, Site> sites,
      @Nullable Home home) {
    this(
        network,
        pool,
        dialling,
        sites,
        home,
        new Access(Credentials.none(), Map.of(), false, Workshop::refuse));
  }

  private static void refuse(InetSocketAddress address) throws TransferException {
    throw new TransferException(
        TransferException.Code.PERMISSION_DENIED,
        "this transfer may not connect to " + address.getHostString());
  }

  boolean isHome(Location location) {
    return home != null && location.site().equals(Optional.of(home.site()));
  }

  /**
   * The site to connect to; empty for a URL, this host's files, and the home site's.
   *
   * @throws IllegalArgumentException if the location names a site that the client was not given
   */
  Optional<Site> siteOf(Location location) {
    return location
        .site()
        .filter(name -> !isHome(location))
        .map(
            name -> {
              Site site = sites.get(name);
              if (site == null) {
                throw new IllegalArgumentException(
                    "no site is named "
                        + name
                        + "; add it, or write ./"
                        + location
                        + " for a local file");
              }
              return site;
            });
  }
}
