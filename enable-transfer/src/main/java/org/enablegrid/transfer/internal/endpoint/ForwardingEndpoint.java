package org.enablegrid.transfer.internal.endpoint;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/** An endpoint in front of another, which gets each operation that a subclass does not change. */
public abstract class ForwardingEndpoint implements Endpoint {
  protected final Endpoint source;

  protected ForwardingEndpoint(Endpoint source) {
    this.source = source;
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return source.stat(path);
  }

  @Override
  public SinkFile write(Placement placement, SinkFile.Events events) {
    return source.write(placement, events);
  }

  @Override
  public CompletableFuture<Void> delete(FilePath path, boolean recursive) {
    return source.delete(path, recursive);
  }

  @Override
  public CompletableFuture<Void> createDirectories(FilePath path) {
    return source.createDirectories(path);
  }

  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    return source.checksum(path, algorithm);
  }

  @Override
  public CompletableFuture<Void> close() {
    return source.close();
  }
}
