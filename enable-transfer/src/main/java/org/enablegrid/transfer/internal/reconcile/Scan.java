package org.enablegrid.transfer.internal.reconcile;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.catalog.Catalog;
import org.enablegrid.transfer.internal.catalog.DataSetRecord;
import org.enablegrid.transfer.internal.catalog.Store;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.ReplicaRecord;
import org.enablegrid.transfer.internal.rules.Sighting;
import org.enablegrid.transfer.internal.rules.Stamp;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * Lists a data set at its sites, and has the catalogue learn what is new, changed or gone. A
 * listing is old by the time it is read, so it may only add. Any other difference is looked at
 * again.
 */
final class Scan {
  private static final int BLOCK_ID_BITS = 16;

  private final Store store;
  private final Grid grid;
  private final DataSetRecord set;
  private final @Nullable Consumer<Location> onUnknown;

  /**
   * @param onUnknown hears of the files that the catalogue lacks; null takes in those at origins
   */
  Scan(Store store, Grid grid, DataSetRecord set, @Nullable Consumer<Location> onUnknown) {
    this.store = store;
    this.grid = grid;
    this.set = set;
    this.onUnknown = onUnknown;
  }

  /** Returns what went wrong at each site. */
  Map<String, String> run() throws TransferException {
    Map<String, String> problems = new TreeMap<>();
    Map<String, SiteListing> listings = new LinkedHashMap<>();
    try {
      try {
        for (String site : set.sites()) {
          if (!set.policy().isPaused(site)) {
            listings.put(site, new SiteListing());
          }
        }
        grid.atEach(
            List.copyOf(listings.keySet()),
            site -> Objects.requireNonNull(listings.get(site)).take(grid, set.at(site)));
        for (Map.Entry<String, SiteListing> each : listings.entrySet()) {
          learn(each.getKey(), each.getValue());
          Optional.ofNullable(each.getValue().problem())
              .ifPresent(why -> problems.put(each.getKey(), why));
        }
      } finally {
        for (SiteListing listing : listings.values()) {
          listing.close();
        }
      }
    } catch (IOException e) {
      throw Failures.from(e);
    }
    return problems;
  }

  private void learn(String site, SiteListing listing) throws IOException {
    store.change(
        tables ->
            tables
                .dataSets()
                .listed(set.id(), site, listing.reached(), listing.problem(), listing.took()));
    if (!listing.reached()) {
      return;
    }
    long[] catalogued = store.read(tables -> tables.files().marks(set.id(), site));
    BitSet buckets = listing.bucketsUnlike(catalogued);
    if (!buckets.isEmpty()) {
      Differences differences = new Differences(site);
      listing.replay(buckets, differences::compare);
      for (int bucket : buckets.stream().filter(each -> catalogued[each] != 0).toArray()) {
        differences.findUnlisted(bucket);
      }
      differences.lookAgain();
    }
  }

  private final class Differences {
    private final String site;
    private final Optional<Instant> takenUntil;

    /** A bit for each id, in blocks that exist only where the site has files. */
    private final Map<Long, BitSet> listed = new HashMap<>();

    private final List<Long> suspects = new ArrayList<>();

    Differences(String site) {
      this.site = site;
      this.takenUntil =
          set.policy()
              .minAgeAt(site)
              .map(age -> age.isZero() ? Instant.MAX : Instant.now().minus(age));
    }

    void compare(Map<FilePath, Stamp> page) throws TransferException {
      List<FileRecord> known =
          store.read(tables -> tables.files().byPaths(List.copyOf(page.keySet())));
      ReplicaInspector added = new ReplicaInspector(grid, set.policy(), known);
      for (FileRecord file : known) {
        Stamp stamp = Objects.requireNonNull(page.remove(file.path()));
        markListed(file.id());
        ReplicaRecord replica = file.replicas().get(site);
        if (file.standing().state() == FileRecord.State.HELD) {
          continue;
        }
        if (replica == null) {
          added.saw(file.path(), site, Sighting.of(stamp, null));
        } else if (!replica.seen().equals(stamp)) {
          suspect(file.id());
        }
      }
      added.recordIn(store);
      takeIn(page);
    }

    private void takeIn(Map<FilePath, Stamp> unknown) throws TransferException {
      if (onUnknown != null) {
        unknown.keySet().forEach(path -> onUnknown.accept(Location.of(site, path)));
        return;
      }
      unknown.values().removeIf(stamp -> takenUntil.filter(stamp.modified()::isBefore).isEmpty());
      if (!unknown.isEmpty()) {
        store
            .write(tables -> tables.facts().register(set.id(), site, unknown))
            .forEach(this::markListed);
      }
    }

    void findUnlisted(int bucket) throws TransferException {
      List<Long> ids = List.of();
      do {
        long after = ids.isEmpty() ? 0 : ids.get(ids.size() - 1);
        ids = store.read(tables -> tables.files().expected(set.id(), site, bucket, after));
        for (long id : ids) {
          if (!blockOf(id).get(bitOf(id))) {
            suspect(id);
          }
        }
      } while (ids.size() == Catalog.PAGE_FILES);
    }

    private void markListed(long id) {
      blockOf(id).set(bitOf(id));
    }

    private BitSet blockOf(long id) {
      return listed.computeIfAbsent(id >> BLOCK_ID_BITS, block -> new BitSet());
    }

    private static int bitOf(long id) {
      return (int) (id % (1 << BLOCK_ID_BITS));
    }

    private void suspect(long id) throws TransferException {
      suspects.add(id);
      if (suspects.size() == Catalog.PAGE_FILES) {
        lookAgain();
      }
    }

    /** A job looks at the files that it holds itself. */
    void lookAgain() throws TransferException {
      ReplicaInspector inspector =
          new ReplicaInspector(
              grid, set.policy(), store.read(tables -> tables.files().byIds(suspects)));
      inspector.look(
          List.of(site), (file, at) -> file.standing().state() != FileRecord.State.HELD, false);
      inspector.recordIn(store);
      suspects.clear();
    }
  }
}
