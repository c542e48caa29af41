package org.enablegrid.transfer.internal.remote.gridftp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Refused;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.remote.foreign.ChecksumByReading;
import org.enablegrid.transfer.internal.remote.foreign.RangedSource;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.internal.remote.foreign.TreeListing;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** A GridFTP or FTP server, as one end of a transfer. Lives on the loop. */
public final class GridFtpEndpoint implements Endpoint {
  /** How long the end of a transfer waits for its parts to be removed. */
  private static final long TIDY_MILLIS = 5000;

  private final Server server;
  private final RangedSource ranges;
  private final Directories directories;
  private final Parts parts;

  public GridFtpEndpoint(Remote remote) {
    this.server = new Server(remote);
    this.ranges = new RangedSource(server.remote, server.tuner);
    this.directories = new Directories(server);
    this.parts = new Parts(server.sessions);
  }

  @Override
  public Listing list(List<FilePath> roots, int depth, Listing.Events events) {
    TreeListing.Directories tree =
        new TreeListing.Directories() {
          @Override
          public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
            return GridFtpEndpoint.this.stat(path);
          }

          @Override
          public CompletableFuture<List<FileInfo>> children(FilePath directory) {
            return ask(session -> new FileTree(session).list(directory));
          }
        };
    return new TreeListing(server.loop, tree, roots, depth, events);
  }

  @Override
  public CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return ask(session -> new FileTree(session).stat(path));
  }

  @Override
  public SourceFile read(FileInfo file, SourceFile.Events events) {
    return new Download(server, ranges, file, events);
  }

  @Override
  public SinkFile write(Placement placement, SinkFile.Events events) {
    return switch (placement.info().kind()) {
      case FILE -> new Upload(server, directories, parts, placement, events);
      case DIRECTORY -> directories.write(placement, events);
      case LINK, SPECIAL ->
          new Refused(
              server.loop,
              new TransferException(
                  TransferException.Code.INVALID,
                  "FTP cannot make the link "
                      + placement.info().path()
                      + "; copy what it leads to, with --dereference"),
              events::failed);
    };
  }

  @Override
  public CompletableFuture<Void> delete(FilePath path, boolean recursive) {
    directories.forget(path);
    return ask(session -> {
          new FileTree(session).delete(path, recursive);
          return true;
        })
        .thenAccept(deleted -> {});
  }

  @Override
  public CompletableFuture<Void> createDirectories(FilePath path) {
    return ask(session -> directories.ensure(new FileTree(session), path)).thenAccept(made -> {});
  }

  /** What the server cannot compute is computed here, from the whole file. */
  @Override
  public CompletableFuture<String> checksum(FilePath path, ChecksumAlgorithm algorithm) {
    return ask(session ->
            session.features.hasChecksum(algorithm)
                ? new FileTree(session).checksum(path, algorithm)
                : "")
        .thenCompose(
            sum ->
                sum.isEmpty()
                    ? checksumByReading(path, algorithm)
                    : CompletableFuture.completedFuture(sum));
  }

  private CompletableFuture<String> checksumByReading(FilePath path, ChecksumAlgorithm algorithm) {
    return ask(session -> {
          FileInfo file =
              new FileTree(session)
                  .stat(path)
                  .orElseThrow(() -> Failures.notFound(server.remote.locate(path)));
          if (file.kind() != FileInfo.Kind.FILE) {
            throw new TransferException(
                TransferException.Code.INVALID,
                server.remote.locate(path) + " is not a file; name one");
          }
          return file;
        })
        .thenComposeAsync(file -> ChecksumByReading.of(this, file, algorithm), server.loop);
  }

  /** Completes on the loop. */
  private <T> CompletableFuture<T> ask(Sessions.Task<T> task) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    server.loop.when(
        server.sessions.submitFirst(task), answer::complete, answer::completeExceptionally);
    return answer;
  }

  @Override
  public CompletableFuture<Void> close() {
    CompletableFuture<Void> reported = server.tuner.close();
    return parts
        .discardAll()
        .orTimeout(TIDY_MILLIS, MILLISECONDS)
        .handle((tidied, failure) -> true)
        .thenRun(server.sessions::close)
        .thenCompose(closed -> reported);
  }
}
