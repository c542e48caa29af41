package org.enablegrid.transfer.internal.remote.http;

import static java.util.concurrent.CompletableFuture.failedFuture;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Refused;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.remote.foreign.ChecksumByReading;
import org.enablegrid.transfer.internal.remote.foreign.MadeDirectory;
import org.enablegrid.transfer.internal.remote.foreign.PathTuner;
import org.enablegrid.transfer.internal.remote.foreign.RangedSource;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.internal.remote.foreign.TreeListing;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** A web or WebDAV server. */
final class HttpEndpoint implements Endpoint {
  private final Remote remote;
  private final PathTuner tuner;
  private final HttpSession session;
  private final Catalogue catalogue;
  private final Directories directories;
  private final Digests digests;
  private final RangedSource ranges;
  private final Uploads uploads;
  private final Set<Runnable> cancellations = new HashSet<>();

  HttpEndpoint(Remote remote) {
    this.remote = remote;
    this.tuner = new PathTuner(remote);
    this.session = new HttpSession(remote, tuner);
    this.catalogue = new Catalogue(session);
    this.directories = new Directories(session, catalogue);
    this.digests = new Digests(session);
    this.ranges = new RangedSource(remote, tuner);
    this.uploads = new Uploads(session, catalogue, directories, digests, tuner);
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    return new TreeListing(remote.loop(), catalogue, roots, depth, events);
  }

  @Override
  public boolean hidesDotNames() {
    return !catalogue.listsEverything();
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return catalogue.stat(path);
  }

  @Override
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    return ranges.read(file, new Download(session, catalogue, digests, file), events);
  }

  @Override
  public SinkFile write(Placement placement, SinkFile.Events events) {
    FilePath path = placement.info().path();
    return switch (placement.info().kind()) {
      case FILE -> new UploadedFile(uploads, placement, events);
      // WebDAV keeps neither a directory's time nor its mode.
      case DIRECTORY ->
          new MadeDirectory(
              remote.loop(),
              directories.ensure(path),
              () -> CompletableFuture.completedFuture(true),
              events);
      case LINK, SPECIAL ->
          new Refused(
              remote.loop(),
              new TransferException(
                  TransferException.Code.INVALID,
                  remote.locate(path)
                      + " would be a link, which WebDAV cannot hold; copy what it leads to (--dereference), or exclude it"),
              events::failed);
    };
  }

  @Override
  public CompletableFuture<Void> delete(FilePath path, boolean recursive) {
    return directories.delete(path, recursive);
  }

  @Override
  public CompletableFuture<Void> createDirectories(FilePath path) {
    return directories.create(path);
  }

  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    return digests
        .ask(path, algorithm)
        .thenCompose(
            given ->
                given
                    .map(CompletableFuture::completedFuture)
                    .orElseGet(
                        () ->
                            stat(path).thenCompose(found -> readThrough(path, found, algorithm))));
  }

  private CompletableFuture<String> readThrough(
      FilePath path, Optional<FileInfo> found, ChecksumAlgorithm algorithm) {
    if (found.isEmpty()) {
      return failedFuture(Failures.notFound(remote.locate(path)));
    }
    if (found.get().kind() != FileInfo.Kind.FILE) {
      return failedFuture(
          new TransferException(
              TransferException.Code.INVALID,
              remote.locate(path) + " is a directory; name a file in it"));
    }
    CompletableFuture<String> reading = ChecksumByReading.of(this, found.get(), algorithm);
    Runnable cancel = () -> reading.cancel(false);
    cancellations.add(cancel);
    reading.whenComplete((checksum, failure) -> cancellations.remove(cancel));
    return reading;
  }

  @Override
  public CompletableFuture<Void> close() {
    List.copyOf(cancellations).forEach(Runnable::run);
    return CompletableFuture.allOf(
        tuner.close(), uploads.close().thenCompose(clean -> session.connections.close()));
  }
}
