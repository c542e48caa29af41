package org.enablegrid.transfer.internal.reconcile;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.enablegrid.transfer.internal.catalog.FileFacts;
import org.enablegrid.transfer.internal.catalog.Store;
import org.enablegrid.transfer.internal.plan.Errand;
import org.enablegrid.transfer.internal.plan.Inspection;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.Policy;
import org.enablegrid.transfer.internal.rules.ReplicaTransitions;
import org.enablegrid.transfer.internal.rules.Sighting;
import org.enablegrid.transfer.internal.rules.Stamp;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.Replica;
import org.jspecify.annotations.Nullable;

/** Looks at a page of files where they lie, and gathers what the catalogue should learn of it. */
final class ReplicaInspector {
  private record Answer(Map<FilePath, Inspection> files, @Nullable TransferException failure) {}

  private final Grid grid;
  private final Policy policy;
  private final List<FileRecord> before;
  private final Map<FilePath, FileRecord> now = new LinkedHashMap<>();
  private final Map<Location, String> failures = new LinkedHashMap<>();
  private final Map<String, String> lostSites = new TreeMap<>();

  ReplicaInspector(Grid grid, Policy policy, List<FileRecord> files) {
    this.grid = grid;
    this.policy = policy;
    this.before = files;
    files.forEach(file -> now.put(file.path(), file));
  }

  /**
   * Asks the sites at once, and hears them in order: the first to be read gives a file its
   * checksum.
   *
   * @param read whether to compute checksums
   */
  void look(List<String> sites, BiPredicate<FileRecord, String> wanted, boolean read)
      throws TransferException {
    look(sites, wanted, read, (file, site) -> Optional.empty());
  }

  /**
   * @param justRead the checksums that a transfer has computed a moment ago
   */
  void look(
      List<String> sites,
      BiPredicate<FileRecord, String> wanted,
      boolean read,
      BiFunction<FileRecord, String, Optional<String>> justRead)
      throws TransferException {
    Map<String, Answer> answers = grid.atEach(sites, site -> ask(site, wanted, read));
    answers.forEach(
        (site, answer) -> {
          if (answer.failure != null) {
            lostSites.put(site, answer.failure.getMessage());
          }
          answer.files.forEach(
              (path, inspection) ->
                  hear(
                      path,
                      site,
                      inspection,
                      justRead.apply(file(path), site).orElse(inspection.sha256())));
        });
  }

  private Answer ask(String site, BiPredicate<FileRecord, String> wanted, boolean read)
      throws TransferException {
    Map<FilePath, Long> sizes = new LinkedHashMap<>();
    now.values().stream()
        .filter(file -> wanted.test(file, site))
        .forEach(file -> sizes.put(file.path(), file.stamp().sizeBytes()));
    if (sizes.isEmpty()) {
      return new Answer(Map.of(), null);
    }
    try (Errand errand = grid.errand(Location.of(site, FilePath.ROOT))) {
      return new Answer(errand.inspect(sizes, read), null);
    } catch (TransferException e) {
      Inspection failed = new Inspection(null, null, Grid.unlessCancelled(e));
      return new Answer(
          sizes.keySet().stream().collect(Collectors.toMap(path -> path, path -> failed)), e);
    }
  }

  private void hear(FilePath path, String site, Inspection inspection, @Nullable String sha256) {
    FileInfo info = inspection.info();
    TransferException failure = inspection.failure();
    if (failure != null) {
      fail(Location.of(site, path), failure.getMessage());
    }
    if (info != null && sha256 != null && awaitsOrigin(file(path), site)) {
      fail(Location.of(site, path), "its origin is yet to be read, and gives a file its checksum");
    } else if (info != null) {
      boolean unreadable = failure != null && failure.code() == TransferException.Code.STORAGE;
      saw(path, site, new Sighting(Stamp.of(info), sha256, unreadable));
    } else if (failure == null) {
      saw(path, site, Sighting.ABSENT);
    }
  }

  /** A copy that was there before the rule may have rotted, and must not set the standard. */
  private boolean awaitsOrigin(FileRecord file, String site) {
    return file.sha256() == null
        && !policy.isOrigin(site)
        && file.sites(Replica.State.UNVERIFIED).stream().anyMatch(policy::isOrigin);
  }

  void saw(FilePath path, String site, Sighting sighting) {
    update(ReplicaTransitions.observe(file(path), site, sighting, System.currentTimeMillis()));
  }

  void update(FileRecord file) {
    now.put(file.path(), file);
  }

  /** The first reason for a replica counts. */
  void fail(Location replica, String reason) {
    failures.putIfAbsent(replica, reason);
  }

  FileRecord file(FilePath path) {
    return Objects.requireNonNull(now.get(path));
  }

  /** As they are now thought to be. */
  List<FileRecord> files() {
    return List.copyOf(now.values());
  }

  /** The replicas of which nothing was learnt, or to which something could not be done. */
  Map<Location, String> failures() {
    return failures;
  }

  /** The sites that did not answer at all. */
  Map<String, String> lostSites() {
    return lostSites;
  }

  List<FileFacts.Change> changes() {
    return before.stream().map(file -> new FileFacts.Change(file, file(file.path()))).toList();
  }

  /** Returns the ids of the files that someone else has changed meanwhile. */
  Set<Long> recordIn(Store store) throws TransferException {
    List<FileFacts.Change> changes = changes();
    return changes.stream().allMatch(change -> change.before().equals(change.after()))
        ? Set.of()
        : store.write(tables -> tables.facts().record(changes));
  }
}
