package org.enablegrid.transfer.internal.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.RetryDelay;
import org.enablegrid.transfer.replica.Replica;

/** Writes where files stand in the work. Facts and revisions are {@link FileFacts}'s. */
public final class Backlog {
  private final Sql sql;

  Backlog(Sql sql) {
    this.sql = sql;
  }

  /** Those of the files that are as they were read, and that no job holds. */
  public List<FileRecord> stillFree(List<FileRecord> files) {
    Set<Long> stale = new FileFacts(sql).stale(files, " AND job_id IS NULL");
    return files.stream().filter(file -> !stale.contains(file.id())).toList();
  }

  /** Missing replicas that the files can do without are forgotten. */
  public void met(List<FileRecord> files) {
    List<FileFacts.Change> changes = new ArrayList<>();
    for (FileRecord file : files) {
      FileRecord after = file;
      if (!file.sites(Replica.State.VERIFIED).isEmpty()) {
        for (String site : file.sites(Replica.State.MISSING)) {
          after = after.with(site, null);
        }
      }
      changes.add(new FileFacts.Change(file, after));
    }
    new FileFacts(sql).record(changes);
    set(files, "state = 'met', failures = 0, retry_ms = 0, reason = NULL");
  }

  public void stuck(List<FileRecord> files, String reason) {
    set(files, "state = 'stuck', failures = 0, retry_ms = 0, reason = ?", reason);
  }

  public void waiting(List<FileRecord> files) {
    set(files, "state = 'waiting', reason = NULL");
  }

  void hold(List<FileRecord> files, long job) {
    set(files, "state = 'held', job_id = ?", job);
  }

  private void set(List<FileRecord> files, String assignments, Object... values) {
    if (!files.isEmpty()) {
      sql.update(
          "UPDATE file SET "
              + assignments
              + " WHERE id IN "
              + Columns.ids(files.stream().map(FileRecord::id)),
          values);
    }
  }

  /** Takes from a job the files that it failed, and has them back off. */
  public void failed(long job, List<FileRecord> files, Map<Long, String> reasons, long nowMillis) {
    try (Sql.Batch batch =
        sql.batch(
            "UPDATE file SET state = 'waiting', job_id = NULL, failures = ?, retry_ms = ?, reason = ?"
                + " WHERE id = ? AND job_id = ?")) {
      for (FileRecord file : files) {
        String reason = Columns.message(reasons.get(file.id()));
        int failures = file.standing().failures() + 1;
        if (reason != null) {
          batch.add(failures, nowMillis + RetryDelay.millisAfter(failures), reason, file.id(), job);
        }
      }
    }
  }

  /** Frees all that a job still holds, to be planned from then on. */
  void release(long job, long retryMillis) {
    sql.update(
        "UPDATE file SET state = 'waiting', job_id = NULL, failures = 0, retry_ms = ?, reason = NULL"
            + " WHERE job_id = ?",
        retryMillis,
        job);
  }

  /** Ends every back-off. */
  public void hurry() {
    sql.update("UPDATE file SET retry_ms = 0 WHERE state <> 'met' AND retry_ms > 0");
    sql.update("UPDATE job SET not_before_ms = 0 WHERE ended_ms IS NULL");
  }
}
