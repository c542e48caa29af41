package org.enablegrid.transfer.internal.catalog;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.enablegrid.transfer.internal.rules.Admission;
import org.enablegrid.transfer.internal.rules.JobRecord;
import org.enablegrid.transfer.internal.rules.RetryDelay;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.replica.GridStatus;
import org.enablegrid.transfer.replica.Job;
import org.enablegrid.transfer.replica.JobLimit;
import org.enablegrid.transfer.replica.Rule;
import org.enablegrid.transfer.replica.SiteMode;

/** Sums the catalogue up. Its cost grows with the data sets and the backlog, not with the files. */
public final class StatusQuery {
  private record Grid(
      List<GridStatus.DataSet> dataSets,
      Map<String, SiteMode> modes,
      List<JobLimit> limits,
      long queuedJobs,
      long runningJobs,
      long failedJobs)
      implements GridStatus {}

  private record Summary(
      FilePath path,
      Map<Long, Rule> rules,
      long files,
      long bytes,
      boolean scanned,
      long backlogFiles,
      long backlogBytes,
      long stuckFiles,
      Map<String, String> siteProblems,
      Duration listingTime)
      implements GridStatus.DataSet {}

  private StatusQuery() {}

  public static GridStatus run(Tables tables) {
    Sql sql = tables.sql;
    List<GridStatus.DataSet> sets =
        sql.list(
            "SELECT id, path, files, bytes, policy - reviewed_policy FROM data_set ORDER BY path",
            row ->
                summary(
                    sql,
                    row.getLong(1),
                    FilePath.of(row.getBytes(2)),
                    row.getLong(3),
                    row.getLong(4),
                    row.getLong(5) == 0));
    List<JobRecord> jobs = tables.jobs().active();
    long running = jobs.stream().filter(job -> job.state() == Job.State.RUNNING).count();
    Admission admission = tables.sites().admission();
    return new Grid(
        sets,
        admission.modes(),
        admission.limits(),
        jobs.size() - running,
        running,
        sql.number("SELECT value FROM counter WHERE name = 'failed_jobs'"));
  }

  private static GridStatus.DataSet summary(
      Sql sql, long id, FilePath path, long files, long bytes, boolean scanned) {
    Map<String, String> problems = new TreeMap<>();
    sql.each(
        "SELECT site, problem FROM listing WHERE data_set_id = ? AND problem IS NOT NULL"
            + " AND site NOT IN (SELECT name FROM site WHERE mode = 'paused')",
        row -> problems.put(row.getString(1), row.getString(2)),
        id);
    Duration listing =
        Duration.ofMillis(sql.number("SELECT MAX(took_ms) FROM listing WHERE data_set_id = ?", id));
    Map<Long, Rule> rules = new DataSetTable(sql).rulesOf(id, path);
    return sql.list(
            "SELECT COUNT(*), SUM(size_bytes), SUM(CASE WHEN state = 'stuck' OR failures >= ? THEN 1 END)"
                + " FROM file WHERE data_set_id = ? AND state <> 'met'",
            row ->
                new Summary(
                    path,
                    rules,
                    files,
                    bytes,
                    scanned,
                    row.getLong(1),
                    row.getLong(2),
                    row.getLong(3),
                    problems,
                    listing),
            RetryDelay.STUCK_FAILURES,
            id)
        .get(0);
  }
}
