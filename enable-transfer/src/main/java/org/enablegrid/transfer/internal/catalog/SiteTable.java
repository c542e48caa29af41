package org.enablegrid.transfer.internal.catalog;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.enablegrid.transfer.internal.rules.Admission;
import org.enablegrid.transfer.replica.JobLimit;
import org.enablegrid.transfer.replica.SiteMode;

/** Sites' modes and limits. */
public final class SiteTable {
  private final Sql sql;

  SiteTable(Sql sql) {
    this.sql = sql;
  }

  public Map<String, SiteMode> modes() {
    Map<String, SiteMode> modes = new TreeMap<>();
    sql.each(
        "SELECT name, mode FROM site",
        row -> modes.put(row.getString(1), Columns.constant(SiteMode.class, row.getString(2))));
    return modes;
  }

  /** Also has the site's data sets planned afresh. */
  public void setMode(String site, SiteMode mode) {
    sql.update("DELETE FROM site WHERE name = ?", site);
    if (mode != SiteMode.ACTIVE) {
      sql.update("INSERT INTO site VALUES (?, ?)", site, Columns.of(mode));
    }
    sql.numbers("SELECT data_set_id FROM listing WHERE site = ?", site)
        .forEach(new DataSetTable(sql)::policyChanged);
  }

  public void setLimit(JobLimit limit) {
    String to = limit.to().orElse("");
    sql.update("DELETE FROM job_limit WHERE site = ? AND to_site = ?", limit.site(), to);
    sql.update(
        "INSERT INTO job_limit VALUES (?, ?, ?, ?)",
        limit.site(),
        to,
        limit.jobs(),
        limit.bytesPerSecond().isPresent() ? limit.bytesPerSecond().getAsLong() : null);
  }

  public Admission admission() {
    List<JobLimit> limits =
        sql.list(
            "SELECT site, to_site, jobs, bytes_per_second FROM job_limit ORDER BY site, to_site",
            row -> {
              String to = row.getString(2);
              JobLimit limit =
                  to.isEmpty()
                      ? JobLimit.ofSite(row.getString(1))
                      : JobLimit.ofLink(row.getString(1), to);
              limit = limit.withJobs(row.getInt(3));
              return row.getLong(4) > 0 ? limit.withBytesPerSecond(row.getLong(4)) : limit;
            });
    return new Admission(limits, modes());
  }
}
