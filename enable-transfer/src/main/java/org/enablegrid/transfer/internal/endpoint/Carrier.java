package org.enablegrid.transfer.internal.endpoint;

import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/**
 * One pair of hosts that moves ranges of a file into its shared copy. The rules of {@link Source}
 * on threads, events and failures hold here too.
 */
public interface Carrier {
  /**
   * A file, and its shared copy.
   *
   * @param file this very version, with its path at the source
   * @param copy its path at the destination
   * @param mark what the copy's owner gave when it was shared
   */
  record Job(FileInfo file, FilePath copy, String mark) {}

  /** A job is about to come, so it is time to connect. */
  default void prepare() {}

  Load open(Job job, Events events);

  /** A file being carried. */
  interface Load {
    /** Only once joined. The range overlaps none that is still under way. */
    void carry(Range range);

    void close();
  }

  interface Events {
    void joined();

    /** One whole range that was asked for is written and flushed. The CRC is its source's. */
    void placed(Range range, int crc);

    void failed(TransferException failure);
  }
}
