package org.enablegrid.transfer.internal.endpoint;

import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** A listing under way. */
public interface Listing {
  /** As deep as a tree may be. */
  int MAX_DEPTH = 512;

  /** A listing takes no further root once its roots have this size, so that they fit in a frame. */
  int FULL_ROOTS_BYTES = 128 << 10;

  /** Allows this many more entries. */
  void request(int entries);

  void close();

  /** Paths are relative to the root with the given index, so a root's own entry has none. */
  interface Events {
    void entry(int root, FileInfo info);

    /** Counts as an entry. For a directory it follows the directory's own entry. */
    void unreadable(int root, FilePath path, TransferException failure);

    void listed();

    void failed(TransferException failure);
  }
}
