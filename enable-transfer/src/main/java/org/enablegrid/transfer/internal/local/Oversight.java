package org.enablegrid.transfer.internal.local;

import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * What a server imposes on a transfer's use of its storage.
 *
 * @param minFreeBytes the space that writes must leave; 0 for no floor
 */
public record Oversight(SharedRate rate, long minFreeBytes, Witness witness) {
  /** What is done to a path. */
  public enum Deed {
    STAT,
    LIST,
    CHECKSUM,
    READ,
    CREATE,
    OVERWRITE,
    MKDIR,
    DELETE
  }

  /** Hears of each deed, from any thread: of a read as it begins, and of the rest as they end. */
  public interface Witness {
    void saw(Deed deed, FilePath path, @Nullable TransferException failure);
  }

  static Oversight none() {
    return new Oversight(new SharedRate(0), 0, (deed, path, failure) -> {});
  }
}
