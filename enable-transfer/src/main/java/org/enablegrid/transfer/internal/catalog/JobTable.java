package org.enablegrid.transfer.internal.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.JobKind;
import org.enablegrid.transfer.internal.rules.JobRecord;
import org.enablegrid.transfer.internal.rules.Step;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.replica.Job;
import org.jspecify.annotations.Nullable;

/**
 * Jobs, and their rows in db-scheduler's table. Those are written here, and not through its client,
 * so that a job, its task and its files change in one transaction.
 */
public final class JobTable {
  static final String BEING_SCANNED =
      "SELECT data_set_id FROM job WHERE ended_ms IS NULL AND kind = 'scan'";

  /** A job that must wait is woken when it may start. Should that be missed, it asks again. */
  private static final long ASK_AGAIN_MILLIS = 60_000;

  private static final long HISTORY_MILLIS = Duration.ofDays(7).toMillis();
  private static final String KNOWN_KIND =
      Stream.of(JobKind.values())
          .map(Columns::of)
          .collect(Collectors.joining("', '", "kind IN ('", "')"));

  private final Sql sql;

  JobTable(Sql sql) {
    this.sql = sql;
  }

  /** Queues a job that holds these files. Follow this with {@link #wake}. */
  public long add(DataSetRecord set, Step.Work work, String description, List<FileRecord> files) {
    long bytes = files.stream().mapToLong(file -> file.stamp().sizeBytes()).sum();
    long id = insert(work, set.id(), set.policy().priority(), description, null);
    sql.update(
        "UPDATE job SET files = ?, bytes = ? WHERE id = ?",
        files.size(),
        bytes * work.targets().size(),
        id);
    new Backlog(sql).hold(files, id);
    return id;
  }

  /**
   * Queues a transfer.
   *
   * @throws IllegalArgumentException if it cannot be stored
   */
  public long add(TransferRequest request) {
    String stored = StoredRequest.write(request);
    Location source = request.sources().get(0);
    Step.Work work =
        new Step.Work(
            JobKind.TRANSFER,
            source.site().orElseThrow(),
            request.destinations().stream().map(to -> to.site().orElseThrow()).toList());
    String description =
        Columns.of(request.operation())
            + " "
            + source
            + (request.sources().size() > 1 ? " and others" : "")
            + request.destinations().stream()
                .map(Location::toString)
                .collect(Collectors.joining(" ", " to ", ""));
    return insert(work, 0, 0, description, stored);
  }

  private long insert(
      Step.Work work, long dataSet, int priority, String description, @Nullable String request) {
    long id = sql.count("job", 1);
    sql.update(
        "INSERT INTO job (id, kind, data_set_id, source, targets, priority, description, request,"
            + " state, files, bytes) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'queued', 0, 0)",
        id,
        Columns.of(work.kind()),
        dataSet,
        work.source(),
        Columns.of(work.targets()),
        priority,
        description,
        request);
    sql.update(
        "INSERT INTO scheduled_tasks (task_name, task_instance, execution_time, picked, version, priority)"
            + " VALUES (?, ?, ?, FALSE, 1, ?)",
        Columns.of(work.kind()),
        Long.toString(id),
        System.currentTimeMillis() + ASK_AGAIN_MILLIS,
        priority);
    return id;
  }

  public TransferRequest requestOf(long id) throws TransferException {
    return StoredRequest.read(
        sql.list("SELECT request FROM job WHERE id = ?", row -> row.getString(1), id).get(0));
  }

  public Optional<JobRecord> find(long id) {
    return where("id = ?", id).stream().findFirst();
  }

  public List<JobRecord> active() {
    return where("ended_ms IS NULL ORDER BY id");
  }

  /** The last to end, the latest first. */
  public List<JobRecord> ended(int most) {
    return where("ended_ms IS NOT NULL ORDER BY ended_ms DESC LIMIT ?", most);
  }

  /** The queued jobs that the limits allow to start. */
  public List<JobRecord> admitted() {
    return new SiteTable(sql).admission().admit(active(), System.currentTimeMillis());
  }

  /** Makes the tasks of the admitted jobs due. */
  public void wake() {
    for (JobRecord job : admitted()) {
      sql.update(
          "UPDATE scheduled_tasks SET execution_time = 0 WHERE task_instance = ?",
          Long.toString(job.id()));
    }
  }

  /** Whether this pick of a job's task is the latest. Every pick and revival raises the version. */
  public boolean isHeld(long id, long taskVersion) {
    return taskVersion
        == sql.number(
            "SELECT version FROM scheduled_tasks WHERE task_instance = ?", Long.toString(id));
  }

  /** Starts the job, or gives its task back if the limits do not allow that yet. */
  public Optional<JobRecord> start(long id, String worker) {
    JobRecord job = find(id).orElseThrow();
    // One that runs has been taken over from a dead worker, and has its place already.
    if (job.state() != Job.State.RUNNING
        && admitted().stream().noneMatch(each -> each.id() == id)) {
      giveBack(id, Math.max(job.notBeforeMillis(), System.currentTimeMillis() + ASK_AGAIN_MILLIS));
      return Optional.empty();
    }
    sql.update(
        "UPDATE job SET state = 'running', worker = ?, problem = NULL WHERE id = ?", worker, id);
    return Optional.of(job);
  }

  public void progress(long id, long files, long bytes, long doneBytes) {
    sql.update(
        "UPDATE job SET files = ?, bytes = ?, done_bytes = ? WHERE id = ?",
        files,
        bytes,
        doneBytes,
        id);
  }

  /** Queues a running job again. */
  public void requeue(long id, int failures, long notBeforeMillis, @Nullable String problem) {
    sql.update(
        "UPDATE job SET state = 'queued', failures = ?, not_before_ms = ?, problem = ? WHERE id = ?",
        failures,
        notBeforeMillis,
        Columns.message(problem),
        id);
    giveBack(id, notBeforeMillis);
    wake();
  }

  private void giveBack(long id, long dueMillis) {
    sql.update(
        "UPDATE scheduled_tasks SET picked = FALSE, picked_by = NULL, last_heartbeat = NULL,"
            + " execution_time = ?, version = version + 1 WHERE task_instance = ?",
        dueMillis,
        Long.toString(id));
  }

  /**
   * Ends a job, and with its task any worker's right to write for it.
   *
   * @param retryMillis when the files that it still holds may be planned again
   */
  public void end(long id, Job.State state, @Nullable String problem, long retryMillis) {
    long nowMillis = System.currentTimeMillis();
    sql.update(
        "UPDATE job SET state = ?, problem = ?, ended_ms = ?, request = NULL"
            + (state == Job.State.DONE ? ", done_bytes = bytes" : "")
            + " WHERE id = ?",
        Columns.of(state),
        Columns.message(problem),
        nowMillis,
        id);
    if (state == Job.State.FAILED) {
      sql.count("failed_jobs", 1);
    }
    free(id, retryMillis);
    sql.update("DELETE FROM job WHERE id = ? AND kind = 'scan' AND state = 'done'", id);
    sql.update("DELETE FROM job WHERE ended_ms < ?", nowMillis - HISTORY_MILLIS);
    wake();
  }

  void dropQueued(long dataSet) {
    for (long id :
        sql.numbers(
            "SELECT id FROM job WHERE ended_ms IS NULL AND state = 'queued' AND data_set_id = ?",
            dataSet)) {
      sql.update(
          "UPDATE job SET state = 'cancelled', problem = 'the rules or sites have changed', ended_ms = ? WHERE id = ?",
          System.currentTimeMillis(),
          id);
      free(id, 0);
    }
    wake();
  }

  private void free(long id, long retryMillis) {
    new Backlog(sql).release(id, retryMillis);
    sql.update("DELETE FROM scheduled_tasks WHERE task_instance = ?", Long.toString(id));
  }

  /** A kind that a later release has added is left to that release's workers. */
  private List<JobRecord> where(String condition, Object... values) {
    return sql.list(
        "SELECT id, kind, source, targets, data_set_id, priority, description, state, files, bytes,"
            + " done_bytes, failures, not_before_ms, worker, problem FROM job WHERE "
            + KNOWN_KIND
            + " AND "
            + condition,
        JobTable::read,
        values);
  }

  private static JobRecord read(ResultSet row) throws SQLException {
    return new JobRecord(
        row.getLong("id"),
        new Step.Work(
            Columns.constant(JobKind.class, row.getString("kind")),
            row.getString("source"),
            Columns.sites(row.getString("targets"))),
        row.getLong("data_set_id"),
        row.getInt("priority"),
        row.getString("description"),
        Columns.constant(Job.State.class, row.getString("state")),
        row.getLong("files"),
        row.getLong("bytes"),
        row.getLong("done_bytes"),
        row.getInt("failures"),
        row.getLong("not_before_ms"),
        Optional.ofNullable(row.getString("worker")),
        Optional.ofNullable(row.getString("problem")));
  }
}
