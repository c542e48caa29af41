package org.enablegrid.transfer.internal.reconcile;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.catalog.DataSetRecord;
import org.enablegrid.transfer.internal.catalog.Store;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.Policy;
import org.enablegrid.transfer.internal.rules.ReplicaRecord;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.Replica;
import org.enablegrid.transfer.replica.ReplicaFinding;
import org.jspecify.annotations.Nullable;

/** Reads replicas where they lie, and records and reports what is wrong with them. */
public final class Audit {
  private static final int TRIES = 3;

  private final Store store;
  private final Grid grid;
  private final Consumer<ReplicaFinding> findings;
  private final long verifiedBeforeMillis;
  private final Set<String> sites = new LinkedHashSet<>();
  private long sound;

  /**
   * @param olderThan a replica that was verified more recently is not read
   */
  public Audit(Store store, Grid grid, Duration olderThan, Consumer<ReplicaFinding> findings) {
    this.store = store;
    this.grid = grid;
    this.findings = findings;
    this.verifiedBeforeMillis = System.currentTimeMillis() - olderThan.toMillis();
  }

  /** Returns the number of replicas that were read, and are right. */
  public long run(Location where) throws TransferException {
    String only = where.site().orElseThrow();
    for (DataSetRecord whole : Pages.dataSetsAt(store, where.sitePath())) {
      List<String> chosen =
          whole.sites().stream()
              .filter(site -> only.equals(Replica.GRID) || only.equals(site))
              .toList();
      FilePath top = Pages.within(whole, where.sitePath());
      list(whole.onlyAt(chosen), top);
      boolean found = Pages.under(store, top, page -> read(page, whole.policy(), top, TRIES));
      if (!found && !top.equals(whole.path())) {
        throw Pages.notCatalogued(top);
      }
    }
    return sound;
  }

  private void list(DataSetRecord set, FilePath top) throws TransferException {
    Map<String, String> problems =
        new Scan(store, grid, set, file -> reportUnknown(file, set, top)).run();
    Policy policy = store.read(tables -> tables.dataSets().find(set.id())).orElse(set).policy();
    sites.clear();
    for (String site : set.sites()) {
      String problem = policy.isPaused(site) ? "the site is paused" : problems.get(site);
      if (policy.mayRead(site)) {
        sites.add(site);
      }
      if (problem != null) {
        report(
            policy.mayRead(site) ? ReplicaFinding.Kind.FAILED : ReplicaFinding.Kind.UNREACHABLE,
            Location.of(site, top),
            problem);
      }
    }
  }

  private void reportUnknown(Location file, DataSetRecord set, FilePath top) {
    if (file.sitePath().startsWith(top)) {
      boolean taken = set.policy().minAgeAt(file.site().orElseThrow()).isPresent();
      report(ReplicaFinding.Kind.UNKNOWN, file, taken ? "a reconcile takes it in" : "");
    }
  }

  /** A file that a job has changed meanwhile is read again, as what was seen of it may be past. */
  private void read(List<FileRecord> page, Policy policy, FilePath top, int triesLeft)
      throws TransferException {
    ReplicaInspector inspector = new ReplicaInspector(grid, policy, page);
    inspector.look(List.copyOf(sites), this::isDue, true);
    Set<Long> stale = inspector.recordIn(store);
    inspector
        .lostSites()
        .forEach(
            (site, why) -> report(ReplicaFinding.Kind.UNREACHABLE, Location.of(site, top), why));
    sites.removeAll(inspector.lostSites().keySet());
    for (FileRecord file : page) {
      for (String site : sites) {
        if (isDue(file, site) && (triesLeft == 1 || !stale.contains(file.id()))) {
          judge(inspector.file(file.path()), site, inspector.failures().get(file.at(site)));
        }
      }
    }
    if (triesLeft > 1 && !stale.isEmpty()) {
      read(store.read(tables -> tables.files().byIds(stale)), policy, top, triesLeft - 1);
    }
  }

  private boolean isDue(FileRecord file, String site) {
    ReplicaRecord replica = file.replicas().get(site);
    return replica != null
        && (replica.state() != Replica.State.VERIFIED
            || replica.verifiedMillis() <= verifiedBeforeMillis);
  }

  private void judge(FileRecord file, String site, @Nullable String failure) {
    Replica.State state = file.stateAt(site);
    Location at = file.at(site);
    if (failure != null) {
      report(
          state == Replica.State.DAMAGED ? ReplicaFinding.Kind.DAMAGED : ReplicaFinding.Kind.FAILED,
          at,
          failure);
      return;
    }
    switch (state) {
      case VERIFIED -> sound++;
      case MISSING -> report(ReplicaFinding.Kind.MISSING, at, "");
      case DAMAGED ->
          report(ReplicaFinding.Kind.DAMAGED, at, "its content has changed, and its time has not");
      case CONFLICT ->
          report(
              ReplicaFinding.Kind.CONFLICT,
              at,
              "it is another version; pick one with 'egrid resolve'");
      case OUTDATED ->
          report(
              ReplicaFinding.Kind.CONFLICT,
              at,
              "another version was picked, and a reconcile replaces it");
      case UNVERIFIED, UNKNOWN ->
          report(ReplicaFinding.Kind.FAILED, at, "it is still being written");
    }
  }

  private void report(ReplicaFinding.Kind kind, Location location, String detail) {
    findings.accept(new Found(kind, location, detail));
  }
}
