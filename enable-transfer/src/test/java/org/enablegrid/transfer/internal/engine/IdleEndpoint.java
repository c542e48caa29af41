package org.enablegrid.transfer.internal.engine;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/** An endpoint that does nothing but what a test overrides. */
class IdleEndpoint implements Endpoint {
  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    throw new UnsupportedOperationException();
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    throw new UnsupportedOperationException();
  }

  @Override
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    throw new UnsupportedOperationException();
  }

  @Override
  public SinkFile write(Placement placement, SinkFile.Events events) {
    throw new UnsupportedOperationException();
  }

  @Override
  public CompletableFuture<Void> delete(FilePath path, boolean recursive) {
    throw new UnsupportedOperationException();
  }

  @Override
  public CompletableFuture<Void> createDirectories(FilePath path) {
    throw new UnsupportedOperationException();
  }

  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    throw new UnsupportedOperationException();
  }

  @Override
  public CompletableFuture<Void> close() {
    return CompletableFuture.completedFuture(null);
  }
}
