package org.enablegrid.transfer.internal.reconcile;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.enablegrid.transfer.internal.catalog.Catalog;
import org.enablegrid.transfer.internal.catalog.JobScheduler;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.rules.JobKind;
import org.enablegrid.transfer.internal.rules.JobRecord;
import org.enablegrid.transfer.model.TransferException;

/** Runs this process's share of the jobs. Closing it stops them, and queues them again. */
final class Worker implements AutoCloseable {
  private static final long RENEW_MILLIS = 1000;

  private final Catalog catalog;
  private final Grid grid;
  private final Measurements measurements;
  private final String name = hostName() + ":" + ProcessHandle.current().pid();
  private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
  private final Semaphore endings = new Semaphore(0);
  private final JobScheduler scheduler;
  private volatile boolean closed;
  private long renewedNanos = System.nanoTime();

  Worker(Catalog catalog, Grid grid, Measurements measurements, Set<JobKind> kinds) {
    this.catalog = catalog;
    this.grid = grid;
    this.measurements = measurements;
    this.scheduler = new JobScheduler(catalog, name, kinds, this::run);
  }

  private static String hostName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return "unnamed";
    }
  }

  private void run(long jobId, long taskVersion) throws TransferException {
    Optional<JobRecord> job =
        catalog.write(
            tables ->
                tables.jobs().isHeld(jobId, taskVersion)
                    ? tables.jobs().start(jobId, name)
                    : Optional.empty());
    if (job.isEmpty()) {
      return;
    }
    Lease lease = new Lease(catalog, job.get(), taskVersion);
    leases.add(lease);
    try {
      if (closed) {
        lease.stop();
      }
      new Execution(lease, grid, measurements).run();
    } finally {
      lease.endWork();
      leases.remove(lease);
      endings.release();
    }
  }

  /** Takes the jobs that are due, and looks after those that run. Call it about once a second. */
  void tend() throws TransferException {
    scheduler.poll();
    if (!leases.isEmpty() && System.nanoTime() - renewedNanos >= RENEW_MILLIS * 1_000_000) {
      renewedNanos = System.nanoTime();
      catalog.change(tables -> leases.forEach(lease -> lease.renew(tables)));
    }
  }

  /** Returns when a job has ended here, or it is time to {@link #tend}. */
  void await() throws TransferException {
    try {
      if (endings.tryAcquire(RENEW_MILLIS, TimeUnit.MILLISECONDS)) {
        endings.drainPermits();
      }
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    }
  }

  @Override
  public void close() {
    closed = true;
    leases.forEach(Lease::stop);
    // The scheduler must be able to wait for the jobs to be given back.
    boolean interrupted = Thread.interrupted();
    scheduler.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
