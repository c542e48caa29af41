package org.enablegrid.transfer.internal.sweep;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.enablegrid.transfer.model.FilePath;

/** A storage that can remove abandoned staged files. */
public interface Sweepable {
  /** Long enough to outlast a weekend, and a site's scheduled downtime. */
  Duration USUAL_KEEP = Duration.ofDays(7);

  /**
   * Blocks to remove from one directory what has no live owner, and has not changed since then.
   * What cannot be removed stays.
   *
   * @param maxNames how many of the directory's names to look at
   * @return how many files it removed, a part and its journal counting as one
   */
  int removeAbandoned(FilePath directory, Instant idleSince, long maxNames) throws IOException;
}
