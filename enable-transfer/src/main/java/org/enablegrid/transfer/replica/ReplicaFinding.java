package org.enablegrid.transfer.replica;

import org.enablegrid.transfer.model.Location;

/** Something that an operator should know. Not for implementing outside Enable. */
public interface ReplicaFinding {
  /** What was found. */
  enum Kind {
    MISSING,
    DAMAGED,
    CONFLICT,
    /** A file that the catalogue lacks. */
    UNKNOWN,
    /** A site that is paused, or could not be listed. */
    UNREACHABLE,
    /** A file whose rules cannot be met as things stand. */
    STUCK,
    /** Something could not be read, copied or removed. */
    FAILED,
    /** In a dry run: a replica that would be removed. */
    SURPLUS,
    REMOVED
  }

  Kind kind();

  /** A replica, or {@code grid:path} for a file as a whole. */
  Location location();

  /** A clause for people; empty if the kind says it all. */
  String detail();
}
