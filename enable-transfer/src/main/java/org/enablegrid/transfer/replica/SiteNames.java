package org.enablegrid.transfer.replica;

import org.enablegrid.transfer.model.Site;

/** Keeps what cannot be a site out of the catalogue. */
final class SiteNames {
  private SiteNames() {}

  static String checked(String name) {
    if (name.equals(Replica.GRID)) {
      throw new IllegalArgumentException("grid is the catalogue, not a site; name a real one");
    }
    return Site.of(name, "localhost", "").name();
  }
}
