package org.enablegrid.transfer.internal.stripe;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Carrier;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;

/**
 * A source whose large files reach their sink by carriers. All else is left to the plain source.
 */
public final class StripedSource implements Endpoint {
  /** Only a file with a journal can be shared. A smaller one goes to one host. */
  private static final long LARGEST_UNSTRIPED_BYTES = 1 << 20;

  private final Stripes stripes;
  private final Endpoint plain;
  private final List<Carrier> carriers;

  /**
   * Safe from any thread.
   *
   * @param carriers of the same pairs, in the same order, for each source of these stripes
   */
  public StripedSource(Stripes stripes, Endpoint plain, List<Carrier> carriers) {
    this.stripes = stripes;
    this.plain = plain;
    this.carriers = carriers;
  }

  @Override
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    if (file.sizeBytes() > LARGEST_UNSTRIPED_BYTES) {
      return new StripedFile(stripes, plain, carriers, file, events);
    }
    stripes.charge(file.sizeBytes());
    return plain.read(file, events);
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    return plain.list(roots, depth, events);
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return plain.stat(path);
  }

  @Override
  public SinkFile write(Placement placement, SinkFile.Events events) {
    return plain.write(placement, events);
  }

  @Override
  public CompletableFuture<Void> delete(FilePath path, boolean recursive) {
    return plain.delete(path, recursive);
  }

  @Override
  public CompletableFuture<Void> createDirectories(FilePath path) {
    return plain.createDirectories(path);
  }

  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    return plain.checksum(path, algorithm);
  }

  @Override
  public CompletableFuture<Void> close() {
    return plain.close();
  }
}
