package org.enablegrid.transfer.internal.plan;

import java.util.Map;
import java.util.Optional;
import org.enablegrid.internal.net.Network;
import org.enablegrid.transfer.internal.local.DiskPool;
import org.enablegrid.transfer.internal.remote.block.Dialling;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;

/** What all the transfers of one client share. */
public record Workshop(Network network, DiskPool pool, Dialling dialling, Map<String, Site> sites) {
  /**
   * @throws IllegalArgumentException if the location names a site that the client was not given
   */
  Optional<Site> siteOf(Location location) {
    return location
        .site()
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
