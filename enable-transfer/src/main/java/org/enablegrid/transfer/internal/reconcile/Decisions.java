package org.enablegrid.transfer.internal.reconcile;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.enablegrid.transfer.internal.catalog.DataSetRecord;
import org.enablegrid.transfer.internal.catalog.FileFacts;
import org.enablegrid.transfer.internal.catalog.Store;
import org.enablegrid.transfer.internal.catalog.Tables;
import org.enablegrid.transfer.internal.plan.Errand;
import org.enablegrid.transfer.internal.plan.Inspection;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.JobKind;
import org.enablegrid.transfer.internal.rules.JobRecord;
import org.enablegrid.transfer.internal.rules.ReplicaRecord;
import org.enablegrid.transfer.internal.rules.ReplicaTransitions;
import org.enablegrid.transfer.internal.rules.Stamp;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.Job;
import org.enablegrid.transfer.replica.Replica;
import org.enablegrid.transfer.replica.ReplicaFinding;
import org.enablegrid.transfer.replica.Rule;

/** What an operator tells the catalogue. None of it changes a file. */
public record Decisions(Store store, Grid grid) {
  /** So that a cancelled job's files are not in the next job at once. */
  private static final long CANCELLED_MILLIS = 600_000;

  /** An origin that is out of reach is taken on trust; one that lacks the path is a slip. */
  public long addRule(Rule rule) throws TransferException {
    try {
      grid.checkKnown(rule.sites());
    } catch (TransferException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    if (rule.expiry().filter(Instant.now()::isAfter).isPresent()) {
      throw new IllegalArgumentException("the rule has expired already; give it a later end");
    }
    try (Errand errand = grid.errand(rule.origin())) {
      errand.stat();
    } catch (TransferException e) {
      if (e.code() != TransferException.Code.UNREACHABLE) {
        throw e;
      }
    }
    return store.write(tables -> tables.dataSets().addRule(rule));
  }

  public boolean cancel(long id) throws TransferException {
    return store.write(
        tables -> {
          JobRecord job = tables.jobs().find(id).filter(found -> !found.hasEnded()).orElse(null);
          if (job != null) {
            long nowMillis = System.currentTimeMillis();
            tables.jobs().end(id, Job.State.CANCELLED, null, nowMillis + CANCELLED_MILLIS);
            if (job.kind() == JobKind.SCAN) {
              tables
                  .dataSets()
                  .find(job.dataSetId())
                  .ifPresent(set -> tables.dataSets().scanned(set, false, nowMillis));
            }
          }
          return job != null;
        });
  }

  /** Picks a site's version of each file in conflict under a path, and returns their number. */
  public long resolve(Location keep, Consumer<ReplicaFinding> findings) throws TransferException {
    String site = keep.site().orElseThrow();
    long[] resolved = {0};
    // Over a tree, this would also undo picks that were just made file by file.
    Predicate<FileRecord> takesPickBack =
        file -> file.path().equals(keep.sitePath()) && file.stateAt(site) == Replica.State.OUTDATED;
    Predicate<FileRecord> open = takesPickBack.or(ReplicaTransitions::needsPicking);
    Pages.dataSetsAt(store, keep.sitePath());
    if (!Pages.under(
        store,
        keep.sitePath(),
        page -> resolved[0] += resolve(page.stream().filter(open).toList(), site, findings))) {
      throw Pages.notCatalogued(keep.sitePath());
    }
    return resolved[0];
  }

  private long resolve(List<FileRecord> files, String site, Consumer<ReplicaFinding> findings)
      throws TransferException {
    if (files.isEmpty()) {
      return 0;
    }
    Map<FilePath, Long> sizes = new LinkedHashMap<>();
    files.forEach(file -> sizes.put(file.path(), file.stamp().sizeBytes()));
    Map<FilePath, Inspection> seen;
    try (Errand errand = grid.errand(Location.of(site, FilePath.ROOT))) {
      seen = errand.inspect(sizes, true);
    }
    Map<FileRecord, FileRecord> picks = new LinkedHashMap<>();
    for (FileRecord file : files) {
      try {
        picks.put(file, pick(file, site, Objects.requireNonNull(seen.get(file.path()))));
      } catch (TransferException e) {
        findings.accept(new Found(ReplicaFinding.Kind.FAILED, file.at(site), e.getMessage()));
      }
    }
    List<FileRecord> done =
        store.write(
            tables -> {
              List<FileRecord> free = tables.backlog().stillFree(List.copyOf(picks.keySet()));
              tables
                  .facts()
                  .record(
                      free.stream()
                          .map(
                              file ->
                                  new FileFacts.Change(
                                      file, Objects.requireNonNull(picks.get(file))))
                          .toList());
              return free;
            });
    done.forEach(picks::remove);
    picks
        .keySet()
        .forEach(
            file ->
                findings.accept(
                    new Found(
                        ReplicaFinding.Kind.FAILED,
                        file.at(site),
                        "a job has it; try again when that has ended")));
    return done.size();
  }

  /** Only the version that the catalogue has shown the operator can be picked. */
  private static FileRecord pick(FileRecord file, String site, Inspection now)
      throws TransferException {
    FileInfo info = now.info();
    String sha256 = now.sha256();
    ReplicaRecord known = file.replicas().get(site);
    if (now.failure() != null) {
      throw now.failure();
    } else if (info == null || sha256 == null) {
      throw new TransferException(
          TransferException.Code.NOT_FOUND, "no file is there; pick another site's");
    } else if (known == null
        || !known.seen().equals(Stamp.of(info))
        || (known.state() == Replica.State.VERIFIED && !sha256.equals(file.sha256()))) {
      throw new TransferException(
          TransferException.Code.SOURCE_CHANGED,
          "it has changed since it was last seen; run 'egrid audit', and pick again");
    } else if (known.state() == Replica.State.DAMAGED
        && !file.sites(Replica.State.VERIFIED, Replica.State.UNVERIFIED).isEmpty()) {
      throw new TransferException(
          TransferException.Code.CORRUPT, "it is damaged, and a good copy exists; pick that one");
    }
    return ReplicaTransitions.pick(file, site, Stamp.of(info), sha256, System.currentTimeMillis());
  }

  /** Drops one site's replicas under a path, or for grid the files, and returns their number. */
  public long forget(Location where) throws TransferException {
    String site = where.site().orElseThrow();
    if (site.equals(Replica.GRID) && where.sitePath().isRoot()) {
      throw new IllegalArgumentException(
          "that would drop every checksum in the catalogue; name a data set, as grid:run42");
    }
    long[] forgotten = {0};
    for (DataSetRecord set : Pages.dataSetsAt(store, where.sitePath())) {
      Pages.under(
          store,
          Pages.within(set, where.sitePath()),
          page -> forgotten[0] += store.write(tables -> forget(tables, Pages.ids(page), site)));
      store.change(tables -> tables.dataSets().tidy(set.id()));
    }
    return forgotten[0];
  }

  private static int forget(Tables tables, List<Long> ids, String site) {
    List<FileRecord> files = new ArrayList<>(tables.files().byIds(ids));
    if (!site.equals(Replica.GRID)) {
      files.removeIf(file -> !file.replicas().containsKey(site));
      tables
          .facts()
          .record(
              files.stream()
                  .map(file -> new FileFacts.Change(file, file.with(site, null)))
                  .toList());
    } else if (!files.isEmpty()) {
      tables.facts().forget(files);
    }
    return files.size();
  }
}
