package org.enablegrid.transfer.internal.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.ReplicaRecord;
import org.enablegrid.transfer.internal.rules.Stamp;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.replica.Replica;
import org.jspecify.annotations.Nullable;

/**
 * Reads files with their replicas, a page at a time. A file's revision is read before its replicas,
 * so it is never newer than they are.
 */
public final class FileQueries {
  /** So many files under a path are in one state at one site. */
  public record Holding(String site, Replica.State state, long files) {}

  private final Sql sql;

  FileQueries(Sql sql) {
    this.sql = sql;
  }

  /**
   * The file of this path, and those inside it, in the order of their paths.
   *
   * @param after the last of the page before; null for the first page
   */
  public List<FileRecord> under(FilePath path, @Nullable FilePath after) {
    List<FileRecord> itself = after == null ? byPaths(List.of(path)) : List.of();
    return !itself.isEmpty()
        ? itself
        : where(
            "path > ? AND path < ? ORDER BY path LIMIT " + Catalog.PAGE_FILES,
            after == null || after.equals(path) ? Columns.firstInside(path) : Columns.of(after),
            Columns.pastInside(path));
  }

  public List<FileRecord> byPaths(List<FilePath> paths) {
    return where(
        "path IN (?" + ", ?".repeat(paths.size() - 1) + ")",
        paths.stream().map(Columns::of).toArray());
  }

  public List<FileRecord> byIds(Collection<Long> ids) {
    return ids.isEmpty() ? List.of() : where("id IN " + Columns.ids(ids.stream()) + " ORDER BY id");
  }

  public List<FileRecord> heldBy(long job) {
    return where("job_id = ? ORDER BY id", job);
  }

  /** The first of those that wait, and whose back-off is over. */
  public List<FileRecord> due(long dataSet, long nowMillis) {
    return where(
        "data_set_id = ? AND state <> 'met' AND state = 'waiting' AND retry_ms <= ?"
            + " ORDER BY retry_ms, id LIMIT "
            + Catalog.PAGE_FILES,
        dataSet,
        nowMillis);
  }

  /** A stuck file has no time to retry at, so the backlog's index gives these by id. */
  public List<FileRecord> stuck(long dataSet, long afterId) {
    return where(
        "data_set_id = ? AND state <> 'met' AND state = 'stuck' AND retry_ms = 0 AND id > ?"
            + " ORDER BY id LIMIT "
            + Catalog.PAGE_FILES,
        dataSet,
        afterId);
  }

  /** Some of those that are stuck or have failed. */
  public List<FileRecord> troubled(long dataSet, int most) {
    return where(
        "data_set_id = ? AND state <> 'met' AND reason IS NOT NULL LIMIT ?", dataSet, most);
  }

  private List<FileRecord> where(String condition, Object... values) {
    Map<Long, FileRecord> files = new LinkedHashMap<>();
    sql.each(
        "SELECT id, data_set_id, revision, path, size_bytes, modified_s, modified_ns, sha256,"
            + " state, failures, reason FROM file WHERE "
            + condition,
        row -> files.put(row.getLong(1), file(row)),
        values);
    if (!files.isEmpty()) {
      sql.each(
          "SELECT file_id, site, state, verified_ms, size_bytes, modified_s, modified_ns"
              + " FROM replica WHERE file_id IN "
              + Columns.ids(files.keySet().stream()),
          row ->
              Objects.requireNonNull(files.get(row.getLong(1)))
                  .replicas()
                  .put(
                      row.getString(2),
                      new ReplicaRecord(
                          Columns.constant(Replica.State.class, row.getString(3)),
                          stamp(row),
                          row.getLong(4))));
    }
    return List.copyOf(files.values());
  }

  private static FileRecord file(ResultSet row) throws SQLException {
    byte[] sha256 = row.getBytes(8);
    return new FileRecord(
        row.getLong(1),
        row.getLong(2),
        row.getLong(3),
        FilePath.of(row.getBytes(4)),
        stamp(row),
        sha256 == null ? null : HexFormat.of().formatHex(sha256),
        new TreeMap<>(),
        new FileRecord.Standing(
            Columns.constant(FileRecord.State.class, row.getString(9)),
            row.getInt(10),
            row.getString(11)));
  }

  /** Both queries have it in columns 5 to 7. */
  private static Stamp stamp(ResultSet row) throws SQLException {
    return new Stamp(row.getLong(5), Instant.ofEpochSecond(row.getLong(6), row.getInt(7)));
  }

  /** The sum of the {@link Marks} in each bucket. */
  public long[] marks(long dataSet, String site) {
    long[] sums = new long[Marks.BUCKETS];
    sql.each(
        "SELECT bucket, SUM(mark) FROM replica WHERE data_set_id = ? AND site = ? GROUP BY bucket",
        row -> sums[row.getInt(1)] = row.getLong(2),
        dataSet,
        site);
    return sums;
  }

  /** The ids of the files that a site should show in a bucket. */
  public List<Long> expected(long dataSet, String site, int bucket, long afterId) {
    return sql.numbers(
        "SELECT file_id FROM replica WHERE data_set_id = ? AND site = ? AND bucket = ?"
            + " AND file_id > ? AND mark <> 0 ORDER BY file_id LIMIT "
            + Catalog.PAGE_FILES,
        dataSet,
        site,
        bucket,
        afterId);
  }

  public List<Holding> holdings(FilePath path) {
    return sql.list(
        "SELECT site, replica.state, COUNT(*) FROM file JOIN replica ON file_id = id"
            + " WHERE path = ? OR path > ? AND path < ? GROUP BY site, replica.state",
        row ->
            new Holding(
                row.getString(1),
                Columns.constant(Replica.State.class, row.getString(2)),
                row.getLong(3)),
        Columns.of(path),
        Columns.firstInside(path),
        Columns.pastInside(path));
  }
}
