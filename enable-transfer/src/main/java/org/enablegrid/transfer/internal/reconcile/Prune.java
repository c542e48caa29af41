package org.enablegrid.transfer.internal.reconcile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.enablegrid.transfer.internal.catalog.DataSetRecord;
import org.enablegrid.transfer.internal.catalog.Store;
import org.enablegrid.transfer.internal.catalog.Tables;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.JobRecord;
import org.enablegrid.transfer.internal.rules.Policy;
import org.enablegrid.transfer.internal.rules.Step;
import org.enablegrid.transfer.internal.rules.Surplus;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.Job;
import org.enablegrid.transfer.replica.Replica;
import org.enablegrid.transfer.replica.ReplicaFinding;

/**
 * Removes surplus replicas. Jobs do it, so that two runs cannot each remove the other's witness.
 */
record Prune(
    Store store,
    Grid grid,
    Dispatcher dispatcher,
    Worker worker,
    Consumer<ReplicaFinding> findings) {

  void run(Location where, boolean dryRun) throws TransferException {
    String only = where.site().orElseThrow();
    Predicate<String> among = site -> only.equals(Replica.GRID) || only.equals(site);
    for (DataSetRecord old : Pages.dataSetsAt(store, where.sitePath())) {
      new Scan(store, grid, old, unknown -> {})
          .run()
          .forEach(
              (site, why) ->
                  findings.accept(new Found(ReplicaFinding.Kind.UNREACHABLE, old.at(site), why)));
      DataSetRecord set = store.read(tables -> tables.dataSets().find(old.id())).orElse(old);
      Pages.under(
          store,
          Pages.within(set, where.sitePath()),
          page -> {
            if (dryRun) {
              page.forEach(file -> preview(file, set.policy(), among));
            } else {
              remove(set, page, among);
            }
          });
    }
  }

  private void preview(FileRecord file, Policy policy, Predicate<String> among) {
    Surplus.next(file, policy, among)
        .map(work -> work.targets().get(0))
        .ifPresent(
            site -> {
              findings.accept(new Found(ReplicaFinding.Kind.SURPLUS, file.at(site), ""));
              preview(file.with(site, null), policy, among);
            });
  }

  /** Each round takes one replica from each file that lost one in the round before. */
  private void remove(DataSetRecord set, List<FileRecord> page, Predicate<String> among)
      throws TransferException {
    List<FileRecord> files = page;
    while (!files.isEmpty()) {
      Map<Step.Work, List<FileRecord>> removals = new LinkedHashMap<>();
      Map<Long, String> victims = new HashMap<>();
      for (FileRecord file : files) {
        Surplus.next(file, set.policy(), among)
            .ifPresent(
                work -> {
                  removals.computeIfAbsent(work, same -> new ArrayList<>()).add(file);
                  victims.put(file.id(), work.targets().get(0));
                });
      }
      await(store.write(tables -> queue(tables, set, removals)));
      List<FileRecord> after = store.read(tables -> tables.files().byIds(victims.keySet()));
      files =
          after.stream()
              .filter(file -> report(file, Objects.requireNonNull(victims.get(file.id()))))
              .toList();
      dispatcher.reconsider(set, after);
    }
  }

  private static List<Long> queue(
      Tables tables, DataSetRecord set, Map<Step.Work, List<FileRecord>> removals) {
    List<Long> jobs = new ArrayList<>();
    removals.forEach(
        (work, files) ->
            jobs.addAll(Dispatcher.queue(tables, set, work, tables.backlog().stillFree(files))));
    tables.jobs().wake();
    return jobs;
  }

  /** What an interrupted operator has not seen done is not left for a later worker. */
  private void await(List<Long> jobs) throws TransferException {
    try {
      while (!store.read(tables -> unfinished(tables, jobs)).isEmpty()) {
        worker.tend();
        worker.await();
      }
    } catch (TransferException e) {
      boolean interrupted = Thread.interrupted();
      store.change(
          tables ->
              unfinished(tables, jobs)
                  .forEach(id -> tables.jobs().end(id, Job.State.CANCELLED, null, 0)));
      throw interrupted ? Failures.interrupted() : e;
    }
  }

  private static List<Long> unfinished(Tables tables, List<Long> jobs) {
    return tables.jobs().active().stream().map(JobRecord::id).filter(jobs::contains).toList();
  }

  private boolean report(FileRecord file, String site) {
    boolean removed = file.stateAt(site) == Replica.State.MISSING;
    String why =
        Objects.requireNonNullElse(
            file.standing().reason(), "the file or its rules changed meanwhile");
    findings.accept(
        new Found(
            removed ? ReplicaFinding.Kind.REMOVED : ReplicaFinding.Kind.FAILED,
            file.at(site),
            removed ? "" : why));
    return removed;
  }
}
