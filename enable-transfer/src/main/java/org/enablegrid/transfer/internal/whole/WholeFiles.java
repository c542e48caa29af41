package org.enablegrid.transfer.internal.whole;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/** Shortcuts through a storage. Where one declines, the caller takes the usual steps. Blocks. */
public interface WholeFiles {
  /** A storage that has the shortcuts. */
  interface Provider {
    WholeFiles wholeFiles();
  }

  /**
   * Fills a buffer of the file's size, and returns the file's description after that.
   *
   * @return empty if anything is amiss
   */
  Optional<FileInfo> read(FilePath path, ByteBuffer into);

  /**
   * Stages, writes and commits. A failure leaves nothing staged.
   *
   * @return false, with nothing changed, if the file is staged already or cannot be created
   */
  boolean write(FileInfo file, ByteBuffer bytes, boolean replace) throws IOException;
}
