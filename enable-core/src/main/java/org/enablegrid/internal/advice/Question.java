package org.enablegrid.internal.advice;

import org.enablegrid.internal.history.PathKey;
import org.enablegrid.model.Abilities;
import org.jspecify.annotations.Nullable;

/**
 * Whose advice is wanted.
 *
 * @param forRemote whether it is for the remote end of the path, as when a server answers a caller
 * @param wantedBitsPerSecond the rate whose outlook is asked for, or 0
 * @param abilities what the asking program can tune, if not everything
 */
public record Question(
    PathKey path, boolean forRemote, long wantedBitsPerSecond, @Nullable Abilities abilities) {
  /** Asks for this end, about no particular rate. */
  public static Question about(PathKey path) {
    return new Question(path, false, 0, null);
  }
}
