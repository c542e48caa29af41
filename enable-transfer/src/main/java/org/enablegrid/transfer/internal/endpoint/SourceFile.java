package org.enablegrid.transfer.internal.endpoint;

import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** A file being read. A range may be asked for again, and blocks come in any order. */
public interface SourceFile {
  /** Asks for blocks that cover the range. */
  void read(Range range);

  /** Asks only for the CRCs of pieces that cover the range. */
  void digest(Range range);

  /**
   * As the other {@code digest}, where the sink's journal has the CRC that this very version gave
   * before. A source that would have to send the range to compute it answers with that one.
   */
  default void digest(Range range, int knownCrc) {
    digest(range);
  }

  /** Says, before any read, where the blocks go. Stripes then put ranges there by other ways. */
  default void feeds(SinkFile destination, FilePath path) {}

  void close();

  interface Events {
    /** The receiver owns the block. */
    void block(Block block);

    void digested(Range range, int crc);

    /** Every byte has been read or digested, and the file is unchanged. May precede blocks. */
    void sealed(int wholeCrc);

    void failed(TransferException failure);
  }
}
