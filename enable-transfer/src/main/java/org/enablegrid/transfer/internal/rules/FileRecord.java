package org.enablegrid.transfer.internal.rules;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.replica.Replica;
import org.jspecify.annotations.Nullable;

/**
 * What the catalogue knows of a file.
 *
 * @param revision a change is accepted only if the catalogue's is still this
 * @param sha256 null until a replica has been read
 * @param replicas by site
 */
public record FileRecord(
    long id,
    long dataSetId,
    long revision,
    FilePath path,
    Stamp stamp,
    @Nullable String sha256,
    SortedMap<String, ReplicaRecord> replicas,
    Standing standing) {

  /** Where a file is in the work. */
  public enum State {
    MET,
    WAITING,
    /** A job has it. */
    HELD,
    STUCK
  }

  /**
   * How the work on a file is going.
   *
   * @param failures the jobs in a row that have failed it
   * @param reason why it is stuck, or last failed
   */
  public record Standing(State state, int failures, @Nullable String reason) {}

  /** Its replica's state; {@code MISSING} too where it never had one. */
  public Replica.State stateAt(String site) {
    ReplicaRecord replica = replicas.get(site);
    return replica == null ? Replica.State.MISSING : replica.state();
  }

  /** The sites whose replicas are in one of these states, sorted. */
  public List<String> sites(Replica.State... states) {
    List<Replica.State> wanted = List.of(states);
    return replicas.keySet().stream().filter(site -> wanted.contains(stateAt(site))).toList();
  }

  /** Null forgets the site's replica. */
  public FileRecord with(String site, @Nullable ReplicaRecord replica) {
    SortedMap<String, ReplicaRecord> changed = new TreeMap<>(replicas);
    changed.compute(site, (same, old) -> replica);
    return new FileRecord(id, dataSetId, revision, path, stamp, sha256, changed, standing);
  }

  FileRecord withVersion(Stamp stamp, @Nullable String sha256) {
    return new FileRecord(id, dataSetId, revision, path, stamp, sha256, replicas, standing);
  }

  /**
   * Adds what a job has learnt to this record, which others have changed since the job read it.
   * What they have learnt of a replica stands, unless it is only a later time of verification.
   *
   * @param before as the job read it
   * @param after as the job would have it; ignored if it is of another version than this
   */
  public FileRecord mergedWith(FileRecord before, FileRecord after) {
    if (!stamp.equals(after.stamp) || !Objects.equals(sha256, after.sha256)) {
      return this;
    }
    Set<String> sites = new TreeSet<>(before.replicas.keySet());
    sites.addAll(after.replicas.keySet());
    FileRecord merged = this;
    for (String site : sites) {
      ReplicaRecord read = before.replicas.get(site);
      ReplicaRecord learnt = after.replicas.get(site);
      if (!Objects.equals(read, learnt) && showTheSame(read, replicas.get(site))) {
        merged = merged.with(site, learnt);
      }
    }
    return merged;
  }

  private static boolean showTheSame(@Nullable ReplicaRecord one, @Nullable ReplicaRecord other) {
    if (one == null || other == null) {
      return Objects.equals(one, other);
    }
    return one.state() == other.state() && one.seen().equals(other.seen());
  }

  public Location at(String site) {
    return Location.of(site, path);
  }
}
