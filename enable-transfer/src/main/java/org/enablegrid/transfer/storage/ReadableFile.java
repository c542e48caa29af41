package org.enablegrid.transfer.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file. Reads may overlap one another. */
public interface ReadableFile extends Closeable {
  /** Reads some bytes from {@code offset} into the buffer. Returns how many, or -1 at the end. */
  int read(ByteBuffer into, long offset) throws IOException;
}
