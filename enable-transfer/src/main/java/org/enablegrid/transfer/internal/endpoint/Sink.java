package org.enablegrid.transfer.internal.endpoint;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/** Where files go. The rules of {@link Source} on threads, events and failures hold here too. */
public interface Sink {
  CompletableFuture<Optional<FileInfo>> stat(FilePath path);

  /** Begins a file, link or directory, making its parents if need be. */
  SinkFile write(Placement placement, SinkFile.Events events);

  /** Whether the call after a failure would go to a host that has not been tried yet. */
  default boolean hasUntriedHost() {
    return false;
  }

  /**
   * Opens a file that its owner has {@link SinkFile#share shared}. It takes only blocks, once it is
   * wanted, and never ends by itself.
   */
  default SinkFile join(FileInfo file, String mark, SinkFile.Events events) {
    throw new IllegalArgumentException("this destination has no file to join");
  }
}
