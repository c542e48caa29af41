package org.enablegrid.transfer.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;

/**
 * The next version of a file, hidden until it is committed. {@link #flush} and reads may overlap
 * writes; other calls come one at a time. Closing it keeps its bytes and journal for a later owner.
 */
public interface StagedFile extends ReadableFile {
  /**
   * The bytes that it holds now, holes included. Above 0 at first if an earlier owner wrote some.
   */
  long sizeBytes() throws IOException;

  /** Writes all that remains in the buffer, at {@code offset}. What is never written is zeros. */
  void write(ByteBuffer from, long offset) throws IOException;

  /** Makes what has been written survive a power cut. */
  void flush() throws IOException;

  /** Replaces the journal kept beside the file. It need be neither atomic nor flushed. */
  void writeJournal(byte[] journal) throws IOException;

  /**
   * Sets size, time and mode, flushes, and atomically gives the file its final name. Closes it and
   * removes its journal. The name is durable after {@link Storage#flushDirectory}.
   *
   * @param replace whether a file or link of that name gives way, or is {@code ALREADY_EXISTS}
   */
  void commit(long sizeBytes, Instant modified, int mode, boolean replace) throws IOException;

  /** Removes the file and its journal, and closes it. */
  void abort() throws IOException;
}
