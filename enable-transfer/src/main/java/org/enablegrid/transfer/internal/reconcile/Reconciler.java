package org.enablegrid.transfer.internal.reconcile;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.enablegrid.transfer.internal.catalog.Catalog;
import org.enablegrid.transfer.internal.catalog.DataSetRecord;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.rules.Admission;
import org.enablegrid.transfer.internal.rules.JobKind;
import org.enablegrid.transfer.internal.rules.JobRecord;
import org.enablegrid.transfer.internal.rules.Step;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.Job;
import org.enablegrid.transfer.replica.ReplicaFinding;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The loop that queues scans and plans backlogs, beside a worker. Any number may run at once. */
public final class Reconciler {
  private static final Step.Work SCAN = new Step.Work(JobKind.SCAN, "", List.of());
  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);

  private final Catalog catalog;
  private final Grid grid;
  private final Measurements measurements;

  public Reconciler(Catalog catalog, Grid grid) {
    this.catalog = catalog;
    this.grid = grid;
    this.measurements = new Measurements(grid);
  }

  /** Scans every data set that has a rule, and does no other work. */
  public void scan() throws TransferException {
    catalog.change(tables -> tables.dataSets().askForScans());
    try (Worker worker = worker(Set.of(JobKind.SCAN))) {
      for (queueScans(0); hasWork(job -> job.kind() == JobKind.SCAN); queueScans(0)) {
        worker.tend();
        worker.await();
      }
    }
  }

  /** Works until all that is left has failed in this run, or cannot be done. */
  public void once() throws TransferException {
    long startMillis = System.currentTimeMillis();
    catalog.change(
        tables -> {
          tables.dataSets().askForScans();
          tables.backlog().hurry();
          tables.jobs().wake();
        });
    try (Worker worker = worker(EnumSet.allOf(JobKind.class))) {
      while (true) {
        // In this order, as a job that ends in between leaves files to plan.
        boolean busy = hasWork(job -> true);
        if (!step(worker, 0, startMillis) && !busy && !hasWork(job -> true)) {
          return;
        }
      }
    }
  }

  /** Works until the thread is interrupted, or the catalogue refuses this release. */
  public void keep(Duration scanEvery) throws TransferException {
    try (Worker worker = worker(EnumSet.allOf(JobKind.class))) {
      while (true) {
        try {
          catalog.checkUsable();
          long nowMillis = System.currentTimeMillis();
          if (!step(worker, nowMillis - scanEvery.toMillis(), nowMillis) && !hasWork(job -> true)) {
            worker.await();
          }
        } catch (TransferException e) {
          if (e.code() == TransferException.Code.CANCELLED
              || e.code() == TransferException.Code.INCOMPATIBLE) {
            throw e;
          }
          LOG.warn("{}; trying again", e.getMessage());
          worker.await();
        }
      }
    }
  }

  /** Returns whether there were files to plan. Waits a moment if only running jobs can help. */
  private boolean step(Worker worker, long scannedBeforeMillis, long dueMillis)
      throws TransferException {
    queueScans(scannedBeforeMillis);
    List<DataSetRecord> due =
        new ArrayList<>(catalog.read(tables -> tables.dataSets().dueForPlanning(dueMillis)));
    due.sort(Comparator.comparingInt(set -> -set.policy().priority()));
    boolean planned = false;
    for (DataSetRecord set : due) {
      planned |= new Dispatcher(catalog, measurements).dispatch(set, dueMillis);
    }
    worker.tend();
    if (Thread.currentThread().isInterrupted()) {
      throw Failures.interrupted();
    }
    boolean busy = !planned && hasWork(job -> true);
    if (busy) {
      worker.await();
    }
    return planned || busy;
  }

  private void queueScans(long scannedBeforeMillis) throws TransferException {
    expireRules();
    if (!catalog.read(tables -> tables.dataSets().dueForScan(scannedBeforeMillis)).isEmpty()) {
      catalog.change(
          tables -> {
            for (DataSetRecord set : tables.dataSets().dueForScan(scannedBeforeMillis)) {
              tables.jobs().add(set, SCAN, Dispatcher.describe(set, SCAN), List.of());
            }
            tables.jobs().wake();
          });
    }
  }

  public void expireRules() throws TransferException {
    for (long rule :
        catalog.read(tables -> tables.dataSets().expiredRules(System.currentTimeMillis()))) {
      if (catalog.write(tables -> tables.dataSets().removeRule(rule))) {
        LOG.info("rule {} has expired; its copies stay", rule);
      }
    }
  }

  /** Whether such a job runs anywhere, or may start. Both come from one look at the jobs. */
  private boolean hasWork(Predicate<JobRecord> counts) throws TransferException {
    List<JobRecord> jobs = catalog.read(tables -> tables.jobs().active());
    Admission admission = catalog.read(tables -> tables.sites().admission());
    return Stream.concat(
            jobs.stream().filter(job -> job.state() == Job.State.RUNNING),
            admission.admit(jobs, System.currentTimeMillis()).stream())
        .anyMatch(counts);
  }

  Worker worker(Set<JobKind> kinds) {
    return new Worker(catalog, grid, measurements, kinds);
  }

  /** Removes the replicas under a path that no rule needs: at one site, or for grid at any. */
  public void prune(Location where, boolean dryRun, Consumer<ReplicaFinding> findings)
      throws TransferException {
    expireRules();
    try (Worker worker = worker(dryRun ? Set.of() : Set.of(JobKind.REMOVE))) {
      new Prune(catalog, grid, new Dispatcher(catalog, measurements), worker, findings)
          .run(where, dryRun);
    }
  }
}
