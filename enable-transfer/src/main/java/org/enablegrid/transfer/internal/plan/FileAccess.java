package org.enablegrid.transfer.internal.plan;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.composite.PooledSource;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.local.DiskPool;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.remote.block.BlockEndpoint;
import org.enablegrid.transfer.internal.stream.Fetcher;
import org.enablegrid.transfer.internal.stream.Upload;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;

/** The endpoints by which a caller reads or writes one file itself. */
final class FileAccess {
  final Loop loop;

  private final Workshop workshop;
  private final Location location;
  private final Optional<Site> site;
  private final TransferRequest options;
  private final Endpoints endpoints;
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private final @Nullable Tracing tracing;
  private CompletableFuture<?> opening = CompletableFuture.completedFuture(null);
  private boolean closed;

  /**
   * @throws IllegalArgumentException if the location names an unknown site
   */
  FileAccess(Workshop workshop, Location location, TransferRequest options) {
    this.site = workshop.siteOf(location);
    this.workshop = workshop;
    this.location = location;
    this.options = options;
    this.loop = new Loop(workshop.network().loops().next());
    this.endpoints = new Endpoints(workshop, loop);
    this.tracing =
        options.trace().isEmpty() ? null : Tracing.begin(options.trace().get(), options, loop);
  }

  TransferListener traced(TransferListener listener) {
    return tracing == null ? listener : TracedListener.around(listener, loop);
  }

  /** On the loop. */
  void connect(Fetcher fetcher, Consumer<Tuning> onTuned, BiConsumer<Location, String> onBypassed) {
    connect(fetcher::start, fetcher::stop, onTuned, onBypassed);
  }

  /** On the loop. Hands over a source, and the location's path in it. */
  void connect(
      BiConsumer<PooledSource, FilePath> ready,
      Consumer<TransferException> failed,
      Consumer<Tuning> onTuned,
      BiConsumer<Location, String> onBypassed) {
    SourcePool pool = new SourcePool(endpoints, options, onTuned, onBypassed);
    if (site.isPresent()) {
      ready.accept(pool.hostsOf(site.get()), location.sitePath());
      return;
    }
    if (location.server().isPresent()) {
      ready.accept(pool.serverOf(location), location.sitePath());
      return;
    }
    openLocal(
        () -> {
          LocalRoot root = followingLinks();
          PooledSource disk = pool.directory(root.directory(), ReadPace.local(0));
          return () -> ready.accept(disk, root.path());
        },
        failed);
  }

  /** Blocks. A link that the user names is followed, as by any program that opens a file. */
  private LocalRoot followingLinks() throws IOException {
    Path path = location.localPath().orElseThrow();
    return LocalRoot.ofSource(Files.exists(path) ? Location.of(path.toRealPath()) : location);
  }

  /** On the loop. */
  void connect(Upload upload, Consumer<Tuning> onTuned) {
    URI server = location.server().orElse(null);
    if (server != null) {
      ReadPace pace = ReadPace.local(0);
      Endpoint sink = endpoints.foreign(server, Direction.SEND, options, pace, onTuned);
      upload.start(new Upload.Target(sink, location.sitePath(), pace, 1));
      return;
    }
    if (site.isEmpty()) {
      ReadPace pace = ReadPace.local(0);
      openLocal(
          () -> {
            LocalRoot root = LocalRoot.ofSource(location);
            Endpoint disk = endpoints.local(root.directory(), pace);
            return () -> upload.start(new Upload.Target(disk, root.path(), pace, 1));
          },
          upload::stop);
      return;
    }
    BlockEndpoint sink = endpoints.remote(site.get(), Terms.Flow.FROM_DIALLER, options, onTuned);
    upload.start(
        new Upload.Target(sink, location.sitePath(), sink.pace(0), site.get().hosts().size()));
  }

  /** Opens a directory off the loop, and runs on the loop what that returns. */
  private void openLocal(DiskPool.Task<Runnable> open, Consumer<TransferException> failed) {
    CompletableFuture<Runnable> opened = workshop.pool().submit(loop, open);
    opening = opened;
    loop.when(opened, Runnable::run, failed);
  }

  /** Completes, off the loop, when the files and connections are let go. */
  CompletableFuture<Void> released() {
    return released;
  }

  /**
   * On the loop, once every handle is closed.
   *
   * @param result null for a file that was only open
   * @param last is given the result after all is let go, as a trace may add its failure
   */
  void close(@Nullable TransferResult result, Consumer<TransferResult> last) {
    if (!closed) {
      closed = true;
      opening.whenCompleteAsync(
          (local, failure) ->
              endpoints
                  .close()
                  .whenCompleteAsync((done, never) -> release(result, last), workshop.pool()),
          loop);
    }
  }

  private void release(@Nullable TransferResult result, Consumer<TransferResult> last) {

    if (tracing == null) {
      released.complete(null);
      Optional.ofNullable(result).ifPresent(last);
    } else if (result == null) {
      tracing.end().thenRun(() -> released.complete(null));
    } else {
      tracing
          .end(result)
          .whenComplete((outcome, never) -> released.complete(null))
          .thenAccept(last);
    }
  }
}
