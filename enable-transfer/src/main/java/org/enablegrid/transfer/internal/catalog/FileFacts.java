package org.enablegrid.transfer.internal.catalog;

import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.ReplicaRecord;
import org.enablegrid.transfer.internal.rules.Stamp;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.replica.Replica;

/**
 * Writes what was seen of files. Whoever looks at a site reads the record first, and the result
 * counts only if the record, or for a job that replica, has not changed since. So no late report
 * can undo a newer one.
 */
public final class FileFacts {
  /** A record as it was read, and as it should be. */
  public record Change(FileRecord before, FileRecord after) {
    /** Whether it is more than a later time of verification. */
    public boolean matters() {
      return !before.stamp().equals(after.stamp())
          || !before.replicas().keySet().equals(after.replicas().keySet())
          || after.replicas().entrySet().stream()
              .anyMatch(each -> before.stateAt(each.getKey()) != each.getValue().state());
    }
  }

  private static final String PUT_REPLICA =
      "INSERT INTO replica VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (file_id, site) DO UPDATE"
          + " SET state = excluded.state, size_bytes = excluded.size_bytes,"
          + " modified_s = excluded.modified_s, modified_ns = excluded.modified_ns,"
          + " verified_ms = excluded.verified_ms, mark = excluded.mark";

  private final Sql sql;

  FileFacts(Sql sql) {
    this.sql = sql;
  }

  /**
   * Adds the files that the catalogue still lacks, each with one replica, and returns their ids.
   */
  public List<Long> register(long dataSet, String site, Map<FilePath, Stamp> found) {
    Map<FilePath, Stamp> fresh = new TreeMap<>(found);
    new FileQueries(sql)
        .byPaths(List.copyOf(fresh.keySet()))
        .forEach(file -> fresh.remove(file.path()));
    long id = sql.count("file", fresh.size()) - fresh.size();
    List<Long> ids = new ArrayList<>();
    try (Sql.Batch replicas = sql.batch(PUT_REPLICA);
        Sql.Batch files =
            sql.batch(
                "INSERT INTO file (id, data_set_id, path, size_bytes, modified_s, modified_ns)"
                    + " VALUES (?, ?, ?, ?, ?, ?)")) {
      for (Map.Entry<FilePath, Stamp> file : fresh.entrySet()) {
        Stamp stamp = file.getValue();
        ids.add(++id);
        files.add(
            id,
            dataSet,
            Columns.of(file.getKey()),
            stamp.sizeBytes(),
            seconds(stamp),
            nanos(stamp));
        put(
            replicas,
            id,
            dataSet,
            file.getKey(),
            site,
            ReplicaRecord.of(Replica.State.UNVERIFIED, stamp));
      }
    }
    grow(dataSet, fresh.size(), fresh.values().stream().mapToLong(Stamp::sizeBytes).sum());
    return ids;
  }

  /** Returns the ids of the files that had changed meanwhile, and are left as they are. */
  public Set<Long> record(List<Change> all) {
    List<Change> changes = all.stream().filter(each -> !each.before.equals(each.after)).toList();
    Set<Long> stale = stale(changes.stream().map(Change::before).toList(), "");
    try (Sql.Batch files =
            sql.batch(
                "UPDATE file SET revision = revision + 1, size_bytes = ?, modified_s = ?,"
                    + " modified_ns = ?, sha256 = ? WHERE id = ?");
        Sql.Batch woken =
            sql.batch(
                "UPDATE file SET state = 'waiting', reason = NULL WHERE id = ? AND state IN ('met', 'stuck')");
        Sql.Batch replicas = sql.batch(PUT_REPLICA);
        Sql.Batch gone = sql.batch("DELETE FROM replica WHERE file_id = ? AND site = ?")) {
      for (Change change : changes) {
        FileRecord file = change.after;
        if (stale.contains(file.id())) {
          continue;
        }
        Stamp stamp = file.stamp();
        byte[] sha256 = file.sha256() == null ? null : HexFormat.of().parseHex(file.sha256());
        files.add(stamp.sizeBytes(), seconds(stamp), nanos(stamp), sha256, file.id());
        if (change.matters()) {
          woken.add(file.id());
        }
        grow(file.dataSetId(), 0, stamp.sizeBytes() - change.before.stamp().sizeBytes());
        for (Map.Entry<String, ReplicaRecord> each : file.replicas().entrySet()) {
          if (!each.getValue().equals(change.before.replicas().get(each.getKey()))) {
            put(replicas, file.id(), file.dataSetId(), file.path(), each.getKey(), each.getValue());
          }
        }
        change.before.replicas().keySet().stream()
            .filter(site -> !file.replicas().containsKey(site))
            .forEach(site -> gone.add(file.id(), site));
      }
    }
    return stale;
  }

  /** Records a job's results, merged with whatever an audit has found of its files meanwhile. */
  public void merge(List<Change> changes) {
    Map<Long, FileRecord> overtaken = new HashMap<>();
    new FileQueries(sql).byIds(record(changes)).forEach(file -> overtaken.put(file.id(), file));
    List<Change> merged = new ArrayList<>();
    for (Change change : changes) {
      FileRecord now = overtaken.get(change.before.id());
      if (now != null) {
        merged.add(new Change(now, now.mergedWith(change.before, change.after)));
      }
    }
    record(merged);
  }

  /** The ids of those that have another revision by now, or fail a further condition. */
  Set<Long> stale(List<FileRecord> files, String condition) {
    Map<Long, Long> revisions = new HashMap<>();
    files.forEach(file -> revisions.put(file.id(), file.revision()));
    if (!files.isEmpty()) {
      sql.each(
          "SELECT id, revision FROM file WHERE id IN "
              + Columns.ids(revisions.keySet().stream())
              + condition,
          row -> revisions.remove(row.getLong(1), row.getLong(2)));
    }
    return revisions.keySet();
  }

  /** Removes files of one data set, which were read in this transaction. */
  public void forget(List<FileRecord> files) {
    String ids = Columns.ids(files.stream().map(FileRecord::id));
    sql.update("DELETE FROM replica WHERE file_id IN " + ids);
    sql.update("DELETE FROM file WHERE id IN " + ids);
    long bytes = files.stream().mapToLong(file -> file.stamp().sizeBytes()).sum();
    grow(files.get(0).dataSetId(), -files.size(), -bytes);
  }

  private void grow(long dataSet, long files, long bytes) {
    if (files != 0 || bytes != 0) {
      sql.update(
          "UPDATE data_set SET files = files + ?, bytes = bytes + ? WHERE id = ?",
          files,
          bytes,
          dataSet);
    }
  }

  private static void put(
      Sql.Batch batch, long id, long dataSet, FilePath path, String site, ReplicaRecord replica) {
    Stamp seen = replica.seen();
    batch.add(
        id,
        site,
        dataSet,
        Columns.of(replica.state()),
        seen.sizeBytes(),
        seconds(seen),
        nanos(seen),
        replica.verifiedMillis(),
        Marks.bucketOf(path),
        replica.state() == Replica.State.MISSING ? 0 : Marks.of(path, seen));
  }

  private static long seconds(Stamp stamp) {
    return stamp.modified().getEpochSecond();
  }

  private static int nanos(Stamp stamp) {
    return stamp.modified().get(ChronoField.NANO_OF_SECOND);
  }
}
