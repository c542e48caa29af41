package org.enablegrid.transfer.internal.local;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.enablegrid.transfer.model.FilePath;

/**
 * Which transfer in this process owns each staged file of one storage. Between processes the
 * storage's own lock decides. Thread-safe.
 */
public final class Owners {
  private final Map<FilePath, FileWriter> byPath = new ConcurrentHashMap<>();

  final Arrivals arrivals = new Arrivals();

  Optional<FileWriter> ownerOf(FilePath path) {
    return Optional.ofNullable(byPath.get(path));
  }

  /**
   * Blocks to displace an owner that is disconnected, or an earlier session of the same transfer.
   */
  void acquire(FilePath path, FileWriter taker) throws IOException {
    for (FileWriter owner = byPath.putIfAbsent(path, taker);
        owner != null;
        owner = byPath.putIfAbsent(path, taker)) {
      Writer holder = owner.writer();
      if (!holder.id().equals(taker.writer().id()) && holder.connected().getAsBoolean()) {
        throw taker.busy(holder.description());
      }
      owner.close(false);
    }
  }

  /** Blocks to displace the disconnected owners at or below a path, so that it can be removed. */
  void displaceDisconnected(FilePath top) throws IOException {
    for (Map.Entry<FilePath, FileWriter> owner : byPath.entrySet()) {
      if (owner.getKey().startsWith(top) && !owner.getValue().writer().connected().getAsBoolean()) {
        owner.getValue().close(false);
      }
    }
  }

  void release(FilePath path, FileWriter owner) {
    byPath.remove(path, owner);
  }
}
