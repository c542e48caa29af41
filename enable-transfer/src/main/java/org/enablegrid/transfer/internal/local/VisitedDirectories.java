package org.enablegrid.transfer.internal.local;

import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.enablegrid.transfer.internal.sweep.Sweepable;
import org.enablegrid.transfer.model.FilePath;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where a transfer has made names. A client has no server to {@link Sweepable sweep} its disks, so
 * it sweeps these when it has ended. The limits keep that from slowing a copy.
 */
final class VisitedDirectories {
  private static final int MAX_DIRECTORIES = 1000;
  private static final int MAX_NAMES_EACH = 10_000;
  private static final Logger LOG = LoggerFactory.getLogger(VisitedDirectories.class);

  private final Set<FilePath> directories = new HashSet<>();
  private long unfinishedEntries;

  void add(FilePath directory) {
    if (directories.size() < MAX_DIRECTORIES) {
      directories.add(directory);
    }
  }

  void entryBegan() {
    unfinishedEntries++;
  }

  void entryEnded() {
    unfinishedEntries--;
  }

  /** Blocks. Does nothing after a failure, as the rerun may want an old part not yet reached. */
  void sweep(Sweepable storage) {
    if (unfinishedEntries > 0) {
      return;
    }
    Instant idleSince = Instant.now().minus(Sweepable.USUAL_KEEP);
    for (FilePath directory : directories) {
      try {
        storage.removeAbandoned(directory, idleSince, MAX_NAMES_EACH);
      } catch (IOException goneOrUnreadable) {
        LOG.debug("Cannot sweep {}", directory, goneOrUnreadable);
      }
    }
  }
}
