package org.enablegrid.transfer.internal.rules;

import org.enablegrid.transfer.replica.Replica;

/**
 * What the catalogue knows of a file at one site.
 *
 * @param seen as the site last showed it
 * @param verifiedMillis when it last had the right checksum; 0 if never
 */
public record ReplicaRecord(Replica.State state, Stamp seen, long verifiedMillis) {
  public static ReplicaRecord of(Replica.State state, Stamp seen) {
    return new ReplicaRecord(state, seen, 0);
  }
}
