package org.enablegrid.transfer.internal.local;

import java.io.IOException;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** Keeps the writing of one file above the floor of free space. Blocks; one thread at a time. */
final class Headroom {
  /** So 256 writers at once cannot pass the floor between their looks at the disk. */
  private static final int SHARES = 256;

  private static final long MOST_UNCHECKED_BYTES = 64 << 20;

  private final Disk disk;
  private final FilePath path;
  private long uncheckedBytes;

  Headroom(Disk disk, FilePath path) {
    this.disk = disk;
    this.path = path;
  }

  /** Passes if so much more would fit now. */
  void checkFits(long bytes) throws IOException {
    long floorBytes = disk.oversight().minFreeBytes();
    if (floorBytes == 0 || bytes <= 0) {
      return;
    }
    long spareBytes = disk.storage().freeBytes(path.parent()).orElse(Long.MAX_VALUE) - floorBytes;
    if (spareBytes < bytes) {
      throw new TransferException(
          TransferException.Code.NO_SPACE,
          "cannot write "
              + path
              + ": the site's disk would fall below its floor of "
              + Math.max(1, floorBytes / 1_000_000)
              + " MB free; free some space there, then repeat to resume");
    }
    uncheckedBytes = Math.min(MOST_UNCHECKED_BYTES, spareBytes / SHARES);
  }

  /** Before these bytes are written. */
  void take(long bytes) throws IOException {
    if (bytes > uncheckedBytes) {
      checkFits(bytes);
    }
    uncheckedBytes -= bytes;
  }
}
