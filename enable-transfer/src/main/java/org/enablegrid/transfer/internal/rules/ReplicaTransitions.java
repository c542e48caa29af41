package org.enablegrid.transfer.internal.rules;

import java.util.Map;
import java.util.Set;
import org.enablegrid.transfer.replica.Replica.State;

/**
 * Says what a sighting makes of a replica. Only a replica that was once verified and has kept its
 * time can be damaged, and so be overwritten unasked. Any other difference may be someone's work.
 */
public final class ReplicaTransitions {
  private ReplicaTransitions() {}

  public static FileRecord observe(
      FileRecord file, String site, Sighting sighting, long nowMillis) {
    ReplicaRecord old = file.replicas().get(site);
    Stamp seen = sighting.stamp();
    if (seen == null) {
      return old == null ? file : file.with(site, ReplicaRecord.of(State.MISSING, Stamp.NONE));
    }
    State was = file.stateAt(site);
    boolean unchanged = old != null && old.seen().equals(seen);
    boolean right = sighting.sha256() != null && sighting.sha256().equals(file.sha256());
    ReplicaRecord verified = new ReplicaRecord(State.VERIFIED, seen, nowMillis);
    if (old != null
        && (was == State.VERIFIED || was == State.DAMAGED)
        && seen.isFile()
        && seen.modified().equals(old.seen().modified())) {
      if (sighting.sha256() == null && !sighting.unreadable() && unchanged) {
        return file;
      }
      return file.with(
          site, right ? verified : new ReplicaRecord(State.DAMAGED, seen, old.verifiedMillis()));
    }
    if (unchanged && was == State.OUTDATED) {
      return right ? file.with(site, verified) : file;
    }
    if (!unchanged && seen.isFile() && isStillBeingWritten(file, site)) {
      return file.withVersion(seen, null).with(site, ReplicaRecord.of(State.UNVERIFIED, seen));
    }
    if (!fits(seen, file)) {
      return file.with(site, ReplicaRecord.of(State.CONFLICT, seen));
    }
    if (sighting.sha256() == null) {
      return unchanged ? file : file.with(site, ReplicaRecord.of(State.UNVERIFIED, seen));
    }
    if (file.sha256() == null) {
      return file.withVersion(file.stamp(), sighting.sha256()).with(site, verified);
    }
    return file.with(site, right ? verified : ReplicaRecord.of(State.CONFLICT, seen));
  }

  /** Nothing is known of its content and it lies nowhere else, so no version can be lost. */
  private static boolean isStillBeingWritten(FileRecord file, String site) {
    return file.sha256() == null && file.replicas().keySet().equals(Set.of(site));
  }

  /** A copy has the time of the replica from which it was made. */
  private static boolean fits(Stamp seen, FileRecord file) {
    return seen.fits(file.stamp())
        || file.replicas().values().stream()
            .anyMatch(other -> other.state() == State.VERIFIED && seen.fits(other.seen()));
  }

  /** Whether an operator has a version to pick: of a conflict, or of nothing but damage. */
  public static boolean needsPicking(FileRecord file) {
    return !file.sites(State.CONFLICT).isEmpty()
        || (file.sites(State.VERIFIED, State.UNVERIFIED).isEmpty()
            && !file.sites(State.DAMAGED, State.OUTDATED).isEmpty());
  }

  /** Makes what a site holds the file's version, and lets it replace all that differs. */
  public static FileRecord pick(
      FileRecord file, String site, Stamp seen, String sha256, long nowMillis) {
    boolean same = sha256.equals(file.sha256());
    FileRecord picked = same ? file : file.withVersion(seen, sha256);
    for (Map.Entry<String, ReplicaRecord> other : file.replicas().entrySet()) {
      State state = other.getValue().state();
      if (state == State.CONFLICT || (!same && state != State.MISSING)) {
        picked =
            picked.with(other.getKey(), ReplicaRecord.of(State.OUTDATED, other.getValue().seen()));
      }
    }
    return picked.with(site, new ReplicaRecord(State.VERIFIED, seen, nowMillis));
  }
}
