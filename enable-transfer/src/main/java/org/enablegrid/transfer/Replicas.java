package org.enablegrid.transfer;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.catalog.Catalog;
import org.enablegrid.transfer.internal.catalog.Move;
import org.enablegrid.transfer.internal.catalog.StatusQuery;
import org.enablegrid.transfer.internal.reconcile.Audit;
import org.enablegrid.transfer.internal.reconcile.Decisions;
import org.enablegrid.transfer.internal.reconcile.Fetch;
import org.enablegrid.transfer.internal.reconcile.Grid;
import org.enablegrid.transfer.internal.reconcile.Reconciler;
import org.enablegrid.transfer.internal.reconcile.Troubles;
import org.enablegrid.transfer.internal.reconcile.Whereabouts;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.replica.GridStatus;
import org.enablegrid.transfer.replica.Job;
import org.enablegrid.transfer.replica.JobLimit;
import org.enablegrid.transfer.replica.Replica;
import org.enablegrid.transfer.replica.ReplicaFinding;
import org.enablegrid.transfer.replica.Rule;
import org.enablegrid.transfer.replica.SiteMode;

/**
 * Keeps a grid's replicas as its rules say, with a catalogue in SQLite or PostgreSQL. Thread-safe,
 * and any number of processes may share a catalogue.
 *
 * <p>Methods block, and end as {@code CANCELLED} when interrupted. Where one takes a location,
 * {@code SITE:path} means that site's replicas, and {@code grid:path} those at every site; any
 * other throws {@link IllegalArgumentException}. Consumers run on the calling thread.
 *
 * <p>It needs the optional dependencies that docs/library.md lists.
 */
public final class Replicas implements AutoCloseable {
  private static final int ENDED_JOBS_LISTED = 20;
  private static final int TROUBLES_PER_DATA_SET = 1000;

  private final Catalog catalog;
  private final Grid grid;
  private final Reconciler reconciler;
  private final Decisions decisions;

  private Replicas(Catalog catalog, TransferClient client) {
    this.catalog = catalog;
    this.grid = new Grid(client.siteNames(), client::errand, client::start);
    this.reconciler = new Reconciler(catalog, grid);
    this.decisions = new Decisions(catalog, grid);
  }

  /**
   * Opens a catalogue, and makes or upgrades its tables. One that a newer release has written is
   * refused as {@code INCOMPATIBLE}.
   *
   * @param jdbcUrl {@code jdbc:sqlite:FILE} or {@code jdbc:postgresql://HOST/DATABASE?user=NAME}
   * @param client holds the sites' hosts and tokens, which the catalogue never does; left open
   */
  public static Replicas open(String jdbcUrl, TransferClient client) throws TransferException {
    try {
      return new Replicas(Catalog.open(jdbcUrl), client);
    } catch (NoClassDefFoundError e) {
      throw new TransferException(
          TransferException.Code.INCOMPATIBLE,
          "Replicas needs optional dependencies, and "
              + e.getMessage()
              + " is absent; add those that docs/library.md lists",
          e);
    }
  }

  /**
   * Returns the rule's id, or that of an equal rule. Rules may share a path, but may not nest. It
   * looks for the origin, unless its site is out of reach.
   *
   * @throws IllegalArgumentException if the client lacks one of its sites, or it has expired
   */
  public long addRule(Rule rule) throws TransferException {
    return decisions.addRule(rule);
  }

  /** Returns whether there was such a rule. Its copies stay, and stay in the catalogue. */
  public boolean removeRule(long id) throws TransferException {
    return catalog.write(tables -> tables.dataSets().removeRule(id));
  }

  /** Pauses, drains or reactivates a site. Jobs that are running finish first. */
  public void setMode(String site, SiteMode mode) throws TransferException {
    catalog.change(
        tables -> {
          tables.sites().setMode(site, mode);
          tables.jobs().wake();
        });
  }

  /** Holds for the jobs that start from now on, in every process. */
  public void setLimit(JobLimit limit) throws TransferException {
    catalog.change(
        tables -> {
          tables.sites().setLimit(limit);
          tables.jobs().wake();
        });
  }

  /** Reads the catalogue alone, and contacts no site. Rules that have expired end first. */
  public GridStatus status() throws TransferException {
    reconciler.expireRules();
    return catalog.read(StatusQuery::run);
  }

  /** The files that are stuck or have failed, with the reasons: up to 1,000 of each data set. */
  public List<ReplicaFinding> troubles() throws TransferException {
    return Troubles.in(catalog, TROUBLES_PER_DATA_SET);
  }

  /** Lists the sites and brings the catalogue up to date, but reads and copies no file. */
  public void scan() throws TransferException {
    reconciler.scan();
  }

  /**
   * Scans, and runs jobs until nothing more can be done. What failed before is tried again at once,
   * and what fails now is left for {@link #troubles} to tell.
   */
  public void reconcile() throws TransferException {
    reconciler.once();
  }

  /**
   * Reconciles until the thread is interrupted, and outlasts the outages of sites and catalogue.
   *
   * @param scanEvery the pause between two scans of a data set, by whichever process
   */
  public void keepReconciling(Duration scanEvery) throws TransferException {
    reconciler.keep(scanEvery);
  }

  /**
   * Checksums replicas where they lie, and returns how many are right. What is damaged or missing
   * is left for the next reconcile to repair.
   *
   * @param olderThan those verified more recently are not read
   */
  public long audit(Location where, Duration olderThan, Consumer<ReplicaFinding> findings)
      throws TransferException {
    return new Audit(catalog, grid, olderThan, findings).run(checked(where));
  }

  /**
   * Picks a site's version of the files in conflict there or below, and returns their number. The
   * next reconcile replaces the other versions.
   */
  public long resolve(Location keep, Consumer<ReplicaFinding> failures) throws TransferException {
    if (checked(keep).site().orElseThrow().equals(Replica.GRID)) {
      throw new IllegalArgumentException("name the site whose version is to stay, as SITE:path");
    }
    return decisions.resolve(keep, failures);
  }

  /**
   * Deletes the replicas that no rule needs, each just after another has been proved equal. Nothing
   * else here deletes a file.
   */
  public void prune(Location where, boolean dryRun, Consumer<ReplicaFinding> findings)
      throws TransferException {
    reconciler.prune(checked(where), dryRun, findings);
  }

  /** Drops replicas, or files, from the catalogue alone, and returns their number. */
  public long forget(Location where) throws TransferException {
    return decisions.forget(checked(where));
  }

  /** What each site holds of a file or tree: verified replicas first, and the fastest from here. */
  public List<Replica> where(FilePath path) throws TransferException {
    return new Whereabouts(catalog, grid).of(path, true);
  }

  /**
   * Starts a copy whose source is {@code grid:path}, and returns at once. It reads from the best
   * replicas together, and holds each file to the catalogue's checksum.
   *
   * @throws IllegalArgumentException if the request is no copy of that one source, names its own
   *     files, checksums or replicas, follows links, is traced or removes its source
   */
  public Transfer start(TransferRequest request, TransferListener listener) {
    return new Fetch(catalog, grid, request, listener).start();
  }

  /**
   * Queues a transfer between sites for whichever process reconciles, and returns the job's id. Its
   * files do not enter the catalogue.
   *
   * @throws IllegalArgumentException if an end is not at a site, or the request asks for a dry run,
   *     digests, a trace or further replicas
   */
  public long submit(TransferRequest request) throws TransferException {
    return catalog.write(
        tables -> {
          long id = tables.jobs().add(request);
          tables.jobs().wake();
          return id;
        });
  }

  /** The jobs that are queued or running, and the last twenty to end, by id. */
  public List<Job> jobs() throws TransferException {
    Map<Long, Job> jobs = new TreeMap<>();
    catalog.read(tables -> tables.jobs().active()).forEach(job -> jobs.put(job.id(), job));
    catalog
        .read(tables -> tables.jobs().ended(ENDED_JOBS_LISTED))
        .forEach(job -> jobs.put(job.id(), job));
    return List.copyOf(jobs.values());
  }

  /** A job is kept for a week after its end, unless it is a scan that went well. */
  public Optional<Job> job(long id) throws TransferException {
    return catalog.read(tables -> tables.jobs().find(id)).map(Job.class::cast);
  }

  /** Returns false if the job has ended. A rule's files get a new job ten minutes later. */
  public boolean cancel(long id) throws TransferException {
    return decisions.cancel(id);
  }

  /** Copies the catalogue to an empty database. This one then refuses every use, and names that. */
  public void moveTo(String jdbcUrl) throws TransferException {
    Move.run(catalog, jdbcUrl);
  }

  private static Location checked(Location where) {
    if (where.site().isEmpty()) {
      throw new IllegalArgumentException(
          where + " is not in the grid; write grid:path or SITE:path");
    }
    return where;
  }

  /** Interrupt the threads that are in its methods first. */
  @Override
  public void close() {
    grid.close();
    catalog.close();
  }
}
