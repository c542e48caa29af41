package org.enablegrid.transfer.internal.reconcile;

import org.enablegrid.transfer.internal.catalog.Store;
import org.enablegrid.transfer.internal.catalog.Tables;
import org.enablegrid.transfer.internal.rules.JobKind;
import org.enablegrid.transfer.internal.rules.JobRecord;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * One worker's hold on one job. As a {@link Store} it refuses every write once the job has been
 * cancelled or given to another, so a worker that was only thought dead can do no harm.
 */
final class Lease implements Store {
  private final Store store;
  private final JobRecord job;
  private final long taskVersion;
  private final Thread thread = Thread.currentThread();
  private volatile @Nullable Progress progress;
  private boolean working = true;
  private boolean stopped;

  Lease(Store store, JobRecord job, long taskVersion) {
    this.store = store;
    this.job = job;
    this.taskVersion = taskVersion;
  }

  JobRecord job() {
    return job;
  }

  @Override
  public <T> T read(Query<T> query) throws TransferException {
    return store.read(query);
  }

  @Override
  public <T> T write(Query<T> change) throws TransferException {
    return store.write(
        tables -> {
          if (!isHeldIn(tables)) {
            throw new TransferException(
                TransferException.Code.CANCELLED,
                "job " + job.id() + " was cancelled or taken over");
          }
          return change.run(tables);
        });
  }

  boolean isHeldIn(Tables tables) {
    return tables.jobs().isHeld(job.id(), taskVersion);
  }

  void progressed(Progress latest) {
    progress = latest;
  }

  /** Stores the progress, and stops the work if the job is no longer this worker's. */
  void renew(Tables tables) {
    Progress latest = progress;
    if (!isHeldIn(tables)) {
      stop();
    } else if (latest != null && job.kind() == JobKind.TRANSFER) {
      tables
          .jobs()
          .progress(job.id(), latest.filesFound(), latest.bytesFound(), latest.bytesDone());
    } else if (latest != null) {
      tables
          .jobs()
          .progress(job.id(), job.files(), job.bytes(), Math.min(job.bytes(), latest.bytesDone()));
    }
  }

  synchronized void stop() {
    if (working && !stopped) {
      stopped = true;
      thread.interrupt();
    }
  }

  /** On the job's thread, which is not interrupted from here on. Returns whether it was stopped. */
  synchronized boolean endWork() {
    working = false;
    return Thread.interrupted() || stopped;
  }
}
