package org.enablegrid.transfer.internal.reconcile;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.enablegrid.transfer.internal.catalog.DataSetRecord;
import org.enablegrid.transfer.internal.catalog.Store;
import org.enablegrid.transfer.internal.catalog.Tables;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.JobKind;
import org.enablegrid.transfer.internal.rules.JobRecord;
import org.enablegrid.transfer.internal.rules.RetryDelay;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.replica.Job;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does one job's work, and ends or requeues it in one transaction with what it has learnt. */
record Execution(Lease lease, Grid grid, Measurements measurements) {
  private static final int TRANSFER_TRIES = 10;
  private static final Set<TransferException.Code> PASSING =
      Set.of(
          TransferException.Code.UNREACHABLE,
          TransferException.Code.BUSY,
          TransferException.Code.NO_SPACE);
  private static final Logger LOG = LoggerFactory.getLogger(Execution.class);

  void run() throws TransferException {
    JobRecord job = lease.job();
    Store.Change ending;
    try {
      ending = work(job);
    } catch (TransferException | RuntimeException e) {
      ending = failed(job, Failures.from(e));
    }
    if (lease.endWork()) {
      ending = tables -> tables.jobs().requeue(job.id(), job.failures(), 0, null);
    }
    try {
      lease.change(ending);
    } catch (TransferException e) {
      if (e.code() != TransferException.Code.CANCELLED) {
        throw e;
      }
      LOG.info(e.getMessage());
      return;
    }
    lease
        .read(tables -> tables.jobs().find(job.id()))
        .ifPresent(
            ended ->
                LOG.info(
                    "job {}, {}: {} files, {}{}",
                    ended.id(),
                    ended.description(),
                    ended.files(),
                    ended.state().name().toLowerCase(Locale.ROOT),
                    ended.problem().map(why -> "; " + why).orElse("")));
  }

  private Store.Change work(JobRecord job) throws TransferException {
    if (job.kind() == JobKind.TRANSFER) {
      return transfer(job);
    }
    DataSetRecord set = dataSet().orElse(null);
    if (set == null) {
      return tables -> end(tables, null);
    } else if (job.kind() == JobKind.SCAN) {
      return scan(set);
    }
    List<FileRecord> files = lease.read(tables -> tables.files().heldBy(job.id()));
    ReplicaInspector outcome = new Batch(lease, grid, set, files).run();
    Map<Long, String> reasons = new LinkedHashMap<>();
    outcome
        .failures()
        .forEach((replica, why) -> reasons.putIfAbsent(outcome.file(replica.sitePath()).id(), why));
    return tables -> {
      tables.facts().merge(outcome.changes());
      tables.backlog().failed(job.id(), files, reasons, System.currentTimeMillis());
      end(
          tables,
          reasons.values().stream()
              .findFirst()
              .map(why -> reasons.size() + " failed; the first: " + why)
              .orElse(null));
    };
  }

  private Optional<DataSetRecord> dataSet() throws TransferException {
    return lease.read(tables -> tables.dataSets().find(lease.job().dataSetId()));
  }

  private Store.Change scan(DataSetRecord set) throws TransferException {
    new Scan(lease, grid, set, null)
        .run()
        .forEach((site, why) -> LOG.warn("{}: {}", set.at(site), why));
    // Read again for the sites that the scan has lost or found.
    new Dispatcher(lease, measurements).review(dataSet().orElse(set));
    return tables -> {
      tables.dataSets().scanned(set, true, System.currentTimeMillis());
      tables.dataSets().tidy(set.id());
      end(tables, null);
    };
  }

  private Store.Change transfer(JobRecord job) throws TransferException {
    grid.checkKnown(job.sites());
    TransferRequest request = lease.read(tables -> tables.jobs().requestOf(job.id()));
    OptionalLong rate = lease.read(tables -> tables.sites().admission().bytesPerSecond(job));
    if (rate.orElse(Long.MAX_VALUE) < request.limitBytesPerSecond().orElse(Long.MAX_VALUE)) {
      request = request.withLimitBytesPerSecond(rate.getAsLong());
    }
    TransferResult result =
        grid.run(
            request,
            new TransferListener() {
              @Override
              public void progressed(Progress progress) {
                lease.progressed(progress);
              }
            });
    Store.Change ending;
    try {
      result.orThrow();
      ending = tables -> end(tables, null);
    } catch (TransferException e) {
      long files = result.totals().filesFailed();
      ending =
          failed(
              job,
              result.error().isPresent()
                  ? e
                  : new TransferException(
                      e.code(), files + " failed; the first: " + e.getMessage(), e));
    }
    Store.Change last = ending;
    return tables -> {
      lease.renew(tables);
      last.run(tables);
    };
  }

  private Store.Change failed(JobRecord job, TransferException why) {
    LOG.debug("Job {} has failed", job.id(), why);
    int failures = job.failures() + 1;
    long nowMillis = System.currentTimeMillis();
    // A newer release's worker may yet come for a job that this one cannot read.
    boolean again =
        why.code() == TransferException.Code.INCOMPATIBLE
            || (PASSING.contains(why.code()) && failures < TRANSFER_TRIES);
    if (job.kind() == JobKind.TRANSFER && again) {
      return tables ->
          tables
              .jobs()
              .requeue(
                  job.id(),
                  failures,
                  nowMillis + RetryDelay.millisAfter(failures),
                  why.getMessage());
    }
    return tables -> {
      List<FileRecord> files = tables.files().heldBy(job.id());
      Map<Long, String> reasons = new HashMap<>();
      files.forEach(file -> reasons.put(file.id(), why.getMessage()));
      tables.backlog().failed(job.id(), files, reasons, nowMillis);
      if (job.kind() == JobKind.SCAN) {
        tables.dataSets().find(job.dataSetId()).ifPresent(set -> scanFailed(tables, set, why));
      }
      end(tables, why.getMessage());
    };
  }

  /** Shown as the origin's problem, so that the data set does not pass for being in order. */
  private static void scanFailed(Tables tables, DataSetRecord set, TransferException why) {
    tables.dataSets().scanned(set, false, System.currentTimeMillis());
    set.sites().stream()
        .findFirst()
        .ifPresent(
            site ->
                tables
                    .dataSets()
                    .listed(
                        set.id(),
                        site,
                        false,
                        "the scan failed: " + why.getMessage(),
                        Duration.ZERO));
  }

  private void end(Tables tables, @Nullable String problem) {
    tables
        .jobs()
        .end(lease.job().id(), problem == null ? Job.State.DONE : Job.State.FAILED, problem, 0);
  }
}
