package org.enablegrid.transfer.internal.plan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.local.DiskPool;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.remote.block.BlockEndpoint;
import org.enablegrid.transfer.internal.stream.Fetcher;
import org.enablegrid.transfer.internal.stream.Stripe;
import org.enablegrid.transfer.internal.stream.Upload;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.Tuning;

/** The endpoints by which a caller reads or writes one file itself. */
final class FileAccess {
  final Loop loop;

  private final Workshop workshop;
  private final Location location;
  private final Optional<Site> site;
  private final TransferRequest options;
  private final Endpoints endpoints;
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private CompletableFuture<?> opening = CompletableFuture.completedFuture(null);
  private boolean closed;

  private record Local(Endpoint endpoint, FilePath path) {}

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
  }

  /** On the loop. Each host of a site gets a session of its own. */
  void connect(Fetcher fetcher, Consumer<Tuning> onTuned) {
    long limitBytesPerSecond = options.limitBytesPerSecond().orElse(0);
    if (site.isEmpty()) {
      openLocal(
          this::followingLinks,
          ReadPace.local(limitBytesPerSecond),
          local -> fetcher.start(local.path, List.of(new Stripe(local.endpoint))),
          fetcher::stop);
      return;
    }
    List<String> hosts = site.get().hosts();
    TransferRequest perHost =
        limitBytesPerSecond == 0
            ? options
            : options.withLimitBytesPerSecond(Math.max(1, limitBytesPerSecond / hosts.size()));
    List<Stripe> stripes = new ArrayList<>();
    for (String host : hosts) {
      Site alone = Site.of(site.get().name(), List.of(host), site.get().token());
      stripes.add(
          new Stripe(
              tuned ->
                  endpoints.remote(alone, Terms.Flow.TO_DIALLER, perHost, tuned.andThen(onTuned))));
    }
    fetcher.start(location.sitePath(), stripes);
  }

  /** Blocks. A link that the user names is followed, as by any program that opens a file. */
  private LocalRoot followingLinks() throws IOException {
    Path path = location.localPath().orElseThrow();
    return LocalRoot.ofSource(Files.exists(path) ? Location.of(path.toRealPath()) : location);
  }

  /** On the loop. */
  void connect(Upload upload, Consumer<Tuning> onTuned) {
    if (site.isEmpty()) {
      ReadPace pace = ReadPace.local(0);
      openLocal(
          () -> LocalRoot.ofSource(location),
          pace,
          local -> upload.start(new Upload.Target(local.endpoint, local.path, pace, 1)),
          upload::stop);
      return;
    }
    BlockEndpoint sink = endpoints.remote(site.get(), Terms.Flow.FROM_DIALLER, options, onTuned);
    upload.start(
        new Upload.Target(sink, location.sitePath(), sink.pace(0), site.get().hosts().size()));
  }

  private void openLocal(
      DiskPool.Task<LocalRoot> find,
      ReadPace pace,
      Consumer<Local> done,
      Consumer<TransferException> failed) {
    CompletableFuture<Local> local =
        workshop
            .pool()
            .submit(
                loop,
                () -> {
                  LocalRoot root = find.run();
                  return new Local(endpoints.local(root.directory(), pace), root.path());
                });
    opening = local;
    loop.when(local, done, failed);
  }

  /** Completes, off the loop, when the files and connections are let go. */
  CompletableFuture<Void> released() {
    return released;
  }

  /** On the loop, once every handle is closed. */
  void close() {
    if (!closed) {
      closed = true;
      opening.whenCompleteAsync(
          (local, failure) ->
              endpoints
                  .close()
                  .whenCompleteAsync((done, never) -> released.complete(null), workshop.pool()),
          loop);
    }
  }
}
