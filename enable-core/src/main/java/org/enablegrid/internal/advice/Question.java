package org.enablegrid.internal.advice;

import org.enablegrid.internal.history.PathKey;

/**
 * Whose advice is wanted.
 *
 * @param forRemote whether it is for the remote end of the path, as when a server answers a caller
 * @param wantedBitsPerSecond the rate whose outlook is asked for, or 0
 */
public record Question(PathKey path, boolean forRemote, long wantedBitsPerSecond) {
  /** Asks for this end, about no particular rate. */
  public static Question about(PathKey path) {
    return new Question(path, false, 0);
  }
}
