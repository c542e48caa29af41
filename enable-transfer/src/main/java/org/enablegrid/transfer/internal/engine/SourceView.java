package org.enablegrid.transfer.internal.engine;

import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.ForwardingEndpoint;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/** A source as a selection sees it. What a subclass does not change goes to the source itself. */
abstract class SourceView extends ForwardingEndpoint {
  SourceView(Endpoint source) {
    super(source);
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
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    return source.read(file.withPath(real(file.path())), events);
  }

  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    return source.checksum(real(path), algorithm);
  }
}
