package org.enablegrid.transfer.internal.engine;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/** A source as a selection sees it. What a subclass does not change goes to the source itself. */
abstract class SourceView implements Endpoint {
  final Endpoint source;

  SourceView(Endpoint source) {
    this.source = source;
  }

  /** Where a path that this view has listed lies in the source. */
  FilePath real(FilePath path) {
    return path;
  }

  @Override
  public boolean hidesDotNames() {
    return source.hidesDotNames();
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return source.stat(path);
  }

  @Override
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    return source.read(file.withPath(real(file.path())), events);
  }

  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    return source.checksum(real(path), algorithm);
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
  public CompletableFuture<Void> close() {
    return source.close();
  }
}
