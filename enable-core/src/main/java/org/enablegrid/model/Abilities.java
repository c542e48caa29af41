package org.enablegrid.model;

import static java.util.Objects.requireNonNull;

/**
 * What a program other than Enable's own engine can tune. Advice for it makes up with streams for
 * buffers that it cannot set, and the reverse.
 *
 * @param maxStreams the most connections that it can spread one file over
 * @param buffers whose socket buffers it can set
 */
public record Abilities(int maxStreams, Buffers buffers) {
  /** Whose socket buffers a program can set. */
  public enum Buffers {
    /** Nobody's: both ends autotune. */
    NONE,
    /** This host's, as any client can. The peer autotunes. */
    LOCAL,
    /** Both hosts', to one size, as a GridFTP client can. */
    BOTH
  }

  /** Throws {@link IllegalArgumentException} unless there is at least one stream. */
  public Abilities {
    Checks.positive("number of streams", maxStreams);
    requireNonNull(buffers);
  }
}
