package org.enablegrid.model;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a program other than Enable's own engine can tune. Advice for it makes up with streams for
 * buffers that it cannot set, and the reverse.
 *
 * <p>Immutable, and compared by value.
 */
public final class Abilities {
  /** Whose socket buffers a program can set. */
  public enum Buffers {
    /** Nobody's: both ends autotune. */
    NONE,
    /** This host's, as any client can. The peer autotunes. */
    LOCAL,
    /** Both hosts', to one size, as a GridFTP client can. */
    BOTH
  }

  private final int maxStreams;
  private final Buffers buffers;

  private Abilities(int maxStreams, Buffers buffers) {
    this.maxStreams = maxStreams;
    this.buffers = buffers;
  }

  /**
   * Describes a program.
   *
   * @throws IllegalArgumentException unless there is at least one stream
   */
  public static Abilities of(int maxStreams, Buffers buffers) {
    Checks.positive("number of streams", maxStreams);
    return new Abilities(maxStreams, requireNonNull(buffers));
  }

  /** Returns the most connections that it can spread one file over. */
  public int maxStreams() {
    return maxStreams;
  }

  /** Returns whose socket buffers it can set. */
  public Buffers buffers() {
    return buffers;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Abilities that
        && maxStreams == that.maxStreams
        && buffers == that.buffers;
  }

  @Override
  public int hashCode() {
    return Objects.hash(maxStreams, buffers);
  }
}
