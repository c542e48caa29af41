package org.enablegrid.transfer.model;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Optional;

/**
 * One version of a file, open for reading: as a channel that reads ahead, or by lists of ranges. It
 * reads over tuned streams, and from all the hosts of its site. Not for implementing outside
 * Enable.
 *
 * <p><b>Threads.</b> Every method is safe from any thread. Reads of the channel take turns; lists
 * run beside them and beside each other. Calls that wait must not be made from a {@link
 * TransferListener}. An interrupt ends a wait as {@code CANCELLED} and leaves the file open.
 *
 * <p><b>Failures.</b> Every byte has passed its CRC, and is of the version that {@link #info}
 * describes. Once the file has been changed, replaced or removed, whatever is still to be fetched
 * fails, as {@code SOURCE_CHANGED} or {@code NOT_FOUND}; open it again. Lost connections and hosts
 * are mended unseen, and a read fails as {@code UNREACHABLE} only after a minute without progress.
 * After a {@link TransferException} the file stays open, and the next call tries again. Closing the
 * file or its client ends all waits with {@link ClosedChannelException}.
 *
 * <p><b>Memory.</b> The channel, and each list, holds at most 64 MiB that the caller has not taken,
 * or an eighth of the heap limit if that is less; but a list always fetches one whole range.
 */
public interface RemoteFile extends SeekableByteChannel {
  /** The file as it was when opened. Its path is its name. */
  FileInfo info();

  /**
   * Fills the buffer, or reads to the end of the file. The longer a run of consecutive reads, the
   * further it reads ahead; a seek elsewhere cancels that. A failure leaves the positions of file
   * and buffer as they were.
   *
   * @return the number of bytes read; -1 at or past the end
   */
  @Override
  int read(ByteBuffer into) throws IOException;

  /**
   * Asks for all these ranges, and returns at once. They may overlap, and are served roughly in the
   * order given, after earlier lists. The channel's position plays no part.
   *
   * @throws IllegalArgumentException if a range reaches past the end of the file
   */
  Ranges fetch(List<ByteRange> ranges) throws IOException;

  /** As {@link #fetch}, but first closes every earlier list, which costs no round trip. */
  Ranges fetchInstead(List<ByteRange> ranges) throws IOException;

  /** Always throws {@link NonWritableChannelException}. */
  @Override
  int write(ByteBuffer from);

  /** Always throws {@link NonWritableChannelException}. */
  @Override
  SeekableByteChannel truncate(long sizeBytes);

  /** A list under way. Thread-safe: each range goes to one caller of {@link #next}. */
  interface Ranges extends AutoCloseable {
    /**
     * Waits for a range, and gives them in the order in which they arrive. Once the list has failed
     * or been closed, it gives those that had arrived, and then throws.
     *
     * @return empty when every range has been given
     * @throws TransferException {@code CANCELLED} if the list was closed with ranges outstanding
     */
    Optional<Part> next() throws IOException;

    /** Cancels the ranges that have not arrived. */
    @Override
    void close();
  }

  /** One whole range of a list. */
  interface Part {
    /** Its place in the list, from 0. */
    int index();

    ByteRange range();

    /** Its bytes, in a buffer with an array, which are the caller's to keep or change. */
    ByteBuffer bytes();
  }
}
