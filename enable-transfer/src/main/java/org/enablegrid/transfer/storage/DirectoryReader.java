package org.enablegrid.transfer.storage;

import java.io.Closeable;
import java.io.IOException;
import org.enablegrid.transfer.model.FileInfo;
import org.jspecify.annotations.Nullable;

/** The entries of one directory. Used by one thread at a time. */
public interface DirectoryReader extends Closeable {
  /** The next entry, with its whole path; null after the last. */
  @Nullable FileInfo next() throws IOException;
}
