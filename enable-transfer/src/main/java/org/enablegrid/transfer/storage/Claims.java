package org.enablegrid.transfer.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives each staged name one owner within this process, before the file is opened. The file's own
 * lock cannot: a loser that closed its descriptor would drop the winner's lock.
 */
final class Claims {
  private final Set<List<Object>> taken = ConcurrentHashMap.newKeySet();

  /** Null if the name has an owner, in this storage or another. */
  @Nullable Claim tryClaim(Directory directory, StagingNames names) {
    List<Object> id = List.of(directory.key(), names.slot());
    if (!taken.add(id)) {
      return null;
    }
    try {
      FileLock reservation = directory.reserve(names.slot());
      return new Claim(id, directory.retain(), reservation);
    } catch (OverlappingFileLockException e) {
      taken.remove(id);
      return null;
    }
  }

  /**
   * For one who only creates the file, and so never closes a descriptor of another's. Null if the
   * name has an owner in this storage.
   */
  @Nullable Claim tryClaimToCreate(Directory directory, StagingNames names) {
    List<Object> id = List.of(directory.key(), names.slot());
    return taken.add(id) ? new Claim(id, directory.retain(), null) : null;
  }

  /** Holds a name and its directory, until it is closed once. */
  final class Claim implements Closeable {
    private final List<Object> id;
    private final Directory directory;
    private final @Nullable FileLock reservation;

    private Claim(List<Object> id, Directory directory, @Nullable FileLock reservation) {
      this.id = id;
      this.directory = directory;
      this.reservation = reservation;
    }

    Directory directory() {
      return directory;
    }

    @Override
    public void close() throws IOException {
      try (directory) {
        if (reservation != null) {
          reservation.release();
        }
      } finally {
        taken.remove(id);
      }
    }
  }
}
