package org.enablegrid.transfer.internal.wire;

import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;

/**
 * What can come back on one handle: the events of a listing, a source file and a sink file, and the
 * answer to an operation. A handle overrides those that it expects.
 */
public interface Reply extends Listing.Events, SourceFile.Events, SinkFile.Events {
  /** An operation succeeded. Only {@code stat} has info, and only a checksum has text. */
  default void answered(Optional<FileInfo> info, String text) {
    throw unexpected();
  }

  @Override
  default void entry(int root, FileInfo info) {
    throw unexpected();
  }

  @Override
  default void unreadable(int root, FilePath path, TransferException failure) {
    throw unexpected();
  }

  @Override
  default void listed() {
    throw unexpected();
  }

  @Override
  default void block(Block block) {
    block.release();
    throw unexpected();
  }

  @Override
  default void digested(Range range, int crc) {
    throw unexpected();
  }

  @Override
  default void sealed(int wholeCrc) {
    throw unexpected();
  }

  @Override
  default void wanted(List<Range> held) {
    throw unexpected();
  }

  @Override
  default void stored(long bytes, boolean kept) {
    throw unexpected();
  }

  /** The answer to {@link Requests#share}. */
  default void shared(String mark) {
    throw unexpected();
  }

  @Override
  default void lost(Range range) {
    throw unexpected();
  }

  @Override
  default void ended(FileResult.Outcome outcome) {
    throw unexpected();
  }

  @Override
  void failed(TransferException failure);

  default void reported(Report report) {
    throw unexpected();
  }

  /** The answer to one of the {@link Trials}. */
  default void measured(Object value) {
    throw unexpected();
  }

  private static MalformedFrameException unexpected() {
    return new MalformedFrameException("a reply that does not fit its request");
  }
}
