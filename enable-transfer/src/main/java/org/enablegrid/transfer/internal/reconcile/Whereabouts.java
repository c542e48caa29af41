package org.enablegrid.transfer.internal.reconcile;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.transfer.internal.catalog.FileQueries;
import org.enablegrid.transfer.internal.catalog.Store;
import org.enablegrid.transfer.internal.plan.Errand;
import org.enablegrid.transfer.internal.rules.Outlook;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.Replica;
import org.enablegrid.transfer.replica.Replica.State;
import org.enablegrid.transfer.replica.SiteMode;

/** Ranks the sites that hold a path, as seen from this host. */
public record Whereabouts(Store store, Grid grid) {
  private record Held(Location location, State state, long files, Outlook.Link link)
      implements Replica {
    @Override
    public Optional<Duration> rtt() {
      return link.equals(Outlook.Link.NONE)
          ? Optional.empty()
          : Optional.of(Duration.of(link.rttMicros(), ChronoUnit.MICROS));
    }

    @Override
    public OptionalLong bytesPerSecond() {
      return link.bytesPerSecond() == 0
          ? OptionalLong.empty()
          : OptionalLong.of(link.bytesPerSecond());
    }
  }

  /**
   * The verified ones first, and the fastest among those.
   *
   * @param measure whether to measure the paths that are not known
   */
  public List<Replica> of(FilePath path, boolean measure) throws TransferException {
    List<FileQueries.Holding> holdings = store.read(tables -> tables.files().holdings(path));
    if (holdings.isEmpty()) {
      throw Pages.notCatalogued(path);
    }
    Map<String, SiteMode> modes = store.read(tables -> tables.sites().modes());
    List<String> sites =
        holdings.stream()
            .map(FileQueries.Holding::site)
            .distinct()
            .filter(site -> modes.get(site) != SiteMode.PAUSED)
            .toList();
    Map<String, Outlook.Link> links = grid.atEach(sites, site -> link(site, false));
    for (String site : sites) {
      // One at a time, as they would share this host's link.
      Outlook.Link known = links.getOrDefault(site, Outlook.Link.NONE);
      if (measure && !known.equals(Outlook.Link.NONE) && known.bytesPerSecond() == 0) {
        links.put(site, link(site, true));
      }
    }
    Map<List<?>, Held> rows = new HashMap<>();
    for (FileQueries.Holding holding : holdings) {
      Outlook.Link link = links.getOrDefault(holding.site(), Outlook.Link.NONE);
      Replica.State state =
          link.equals(Outlook.Link.NONE) ? Replica.State.UNKNOWN : holding.state();
      rows.merge(
          List.of(holding.site(), state),
          new Held(Location.of(holding.site(), path), state, holding.files(), link),
          (one, other) -> new Held(one.location, state, one.files + other.files, link));
    }
    return rows.values().stream()
        .sorted(
            Comparator.comparing(Held::state)
                .thenComparing(Held::link, Outlook.Link.FASTEST_FIRST)
                .thenComparing(held -> held.location.toString()))
        .map(Replica.class::cast)
        .toList();
  }

  private Outlook.Link link(String site, boolean measure) throws TransferException {
    try (Errand errand = grid.errand(Location.of(site, FilePath.ROOT))) {
      return Measurements.linkOf(errand.pathToHere(measure));
    } catch (TransferException e) {
      Grid.unlessCancelled(e);
      return Outlook.Link.NONE;
    }
  }
}
