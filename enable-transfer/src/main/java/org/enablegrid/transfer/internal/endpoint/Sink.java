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
}
