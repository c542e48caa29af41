package org.enablegrid.transfer.internal.local;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.enablegrid.transfer.model.FilePath;

/**
 * Which transfer in this process owns each staged file of one storage. Between processes the
 * storage's own lock decides. Thread-safe.
 */
public final class Owners {
  private final Map<FilePath, FileWriter> byPath = new ConcurrentHashMap<>();
  private final Set<JoinedWriter> guests = ConcurrentHashMap.newKeySet();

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
    // Now, as closing any descriptor of the file later would cost this process its lock.
    for (JoinedWriter guest : guests) {
      if (guest.path().equals(path)) {
        guest.close();
      }
    }
  }

  /** The owner, if it is in this process. If not, the guest is closed when one comes. */
  Optional<FileWriter> admit(JoinedWriter guest) {
    guests.add(guest);
    FileWriter owner = byPath.get(guest.path());
    if (owner != null) {
      guests.remove(guest);
    }
    return Optional.ofNullable(owner);
  }

  void leave(JoinedWriter guest) {
    guests.remove(guest);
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
