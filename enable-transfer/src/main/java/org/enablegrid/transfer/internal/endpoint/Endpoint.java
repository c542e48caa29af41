package org.enablegrid.transfer.internal.endpoint;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/** One end of a transfer, with the operations that move no data. */
public interface Endpoint extends Source, Sink {
  @Override
  CompletableFuture<Optional<FileInfo>> stat(FilePath path);

  /**
   * As {@link #read}, for a relay: a file of this size and time may still be arriving, and never
   * seals.
   */
  default SourceFile readArriving(FileInfo file, SourceFile.Events events) {
    throw new IllegalArgumentException("only a site that runs Enable can relay");
  }

  CompletableFuture<Void> delete(FilePath path, boolean recursive);

  /** Makes a directory and its parents. */
  CompletableFuture<Void> createDirectories(FilePath path);

  /** In lower-case hex. */
  CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm);

  /** Completes when the files and connections of the endpoint are let go. */
  CompletableFuture<Void> close();
}
