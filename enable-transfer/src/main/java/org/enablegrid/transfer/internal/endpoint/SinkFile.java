package org.enablegrid.transfer.internal.endpoint;

import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;

/** A file, link or directory being made. A link needs no call, and a directory only a commit. */
public interface SinkFile {
  /**
   * The size in the placement of a stream, whose length comes with {@link #endAt}. A stream counts
   * as stored only up to its first gap, so that its sender knows what it may forget. It is never
   * kept for a resume.
   */
  long UNKNOWN_SIZE = Long.MAX_VALUE;

  /** Gives a stream its size and time, once, before the commit. */
  default void endAt(long sizeBytes, Instant modified) {
    throw new IllegalArgumentException("this destination takes no stream of unknown length");
  }

  /** Takes ownership of the block. Bytes that the sink already has are ignored. */
  void write(Block block);

  /** Whether it is written from first byte to last, on a connection that must not fall idle. */
  default boolean isSequential() {
    return false;
  }

  /** The CRC that a held range had when it was written from this very version, if recorded. */
  default OptionalInt recordedCrc(Range held) {
    return OptionalInt.empty();
  }

  /** Keeps a held range if rereading it gives this CRC. Otherwise the range is lost. */
  void keep(Range range, int crc);

  /**
   * Lets the site's hosts {@link Sink#join join} the file, by the mark that this gives; empty if
   * none can. It never fails, but the file may.
   */
  default CompletableFuture<String> share() {
    return CompletableFuture.completedFuture("");
  }

  /**
   * Counts a range that a host which joined has placed. If some of it is there already, the rest is
   * lost.
   */
  default void adopt(Range range, int crc) {
    throw new IllegalArgumentException("only a shared file adopts ranges");
  }

  /** Gives the file its name once all its bytes are there, provided that they have this CRC. */
  void commit(int wholeCrc);

  /** Lets go of an unfinished file, whose bytes stay for a resume unless discarded. */
  void close(boolean discard);

  interface Events {
    /** The entry is needed. An earlier transfer left {@code held}, in order and unverified. */
    void wanted(List<Range> held);

    /** This many more bytes are in place: written, or else kept. */
    void stored(long bytes, boolean kept);

    /** The range must be sent again. */
    void lost(Range range);

    /** Only from a joined file: a block is written and flushed, for the file's owner to adopt. */
    default void placed(Range range, int crc) {}

    /** Skipped, or committed and flushed. The handle is closed. */
    void ended(FileResult.Outcome outcome);

    void failed(TransferException failure);
  }
}
