package org.enablegrid.transfer.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A file that another host has staged, open for writing some of its bytes. Calls come one at a
 * time. Closing it leaves the file to its owner.
 */
public interface JoinedFile extends Closeable {
  /** Writes all that remains in the buffer, at {@code offset}, and touches no other byte. */
  void write(ByteBuffer from, long offset) throws IOException;

  /** Makes what has been written survive a power cut, and visible to every host. */
  void flush() throws IOException;
}
