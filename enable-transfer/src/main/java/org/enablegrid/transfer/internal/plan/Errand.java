package org.enablegrid.transfer.internal.plan;

import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.engine.ChecksumTurns;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.remote.block.Scout;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;

/** One operation that moves no data, run for a caller who waits for it. */
public final class Errand implements AutoCloseable {
  private static final int LISTED_AHEAD = 4096;

  private final Workshop workshop;
  private final Location location;
  private final Loop loop;
  private final Endpoints endpoints;
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();

  private record Place(Endpoint endpoint, FilePath path) {}

  /**
   * @throws IllegalArgumentException if the location names an unknown site
   */
  public Errand(Workshop workshop, Location location) {
    workshop.siteOf(location);
    this.workshop = workshop;
    this.location = location;
    this.loop = new Loop(workshop.network().loops().next());
    this.endpoints = new Endpoints(workshop, loop);
    loop.onCrash(stopped::completeExceptionally);
  }

  /** Completes when the errand has been closed. */
  public CompletableFuture<Void> released() {
    return released;
  }

  /** Makes the waiting caller fail. Safe from any thread. */
  public void cancel() {
    stopped.completeExceptionally(Failures.clientClosed());
  }

  public FileInfo stat() throws TransferException {
    return call(place(LocalRoot::ofSource), Endpoint::stat)
        .orElseThrow(() -> Failures.notFound(location));
  }

  public void delete(boolean recursive) throws TransferException {
    if (location.isContents()) {
      throw new TransferException(
          TransferException.Code.INVALID,
          "cannot remove " + location + "; name a file or directory by its own name");
    }
    call(place(LocalRoot::ofSource), (endpoint, path) -> endpoint.delete(path, recursive));
  }

  public void createDirectories() throws TransferException {
    call(place(LocalRoot::ofDestination), Endpoint::createDirectories);
  }

  public String checksum(ChecksumAlgorithm algorithm) throws TransferException {
    return call(place(LocalRoot::ofSource), (endpoint, path) -> endpoint.checksum(path, algorithm));
  }

  /**
   * Looks at many files of this location's site, in one session.
   *
   * @param sizesBytes each path with the size that it is thought to have
   * @param read whether to compute their SHA-256
   */
  public Map<FilePath, Inspection> inspect(Map<FilePath, Long> sizesBytes, boolean read)
      throws TransferException {
    Endpoint endpoint = place(LocalRoot::ofSource).endpoint;
    ChecksumTurns turns = new ChecksumTurns(loop);
    Map<FilePath, CompletableFuture<Inspection>> looks =
        onLoop(
            () -> {
              Map<FilePath, CompletableFuture<Inspection>> started = new LinkedHashMap<>();
              sizesBytes.forEach(
                  (path, size) ->
                      started.put(
                          path,
                          turns.inTurn(
                              read ? size : 0, () -> Inspection.of(endpoint, path, read))));
              return started;
            });
    try {
      Map<FilePath, Inspection> found = new HashMap<>();
      for (Map.Entry<FilePath, CompletableFuture<Inspection>> look : looks.entrySet()) {
        Inspection inspection = waitFor(look.getValue());
        TransferException failure = inspection.failure();
        if (failure != null && failure.code() == TransferException.Code.UNREACHABLE) {
          throw failure;
        }
        found.put(look.getKey(), inspection);
      }
      return found;
    } finally {
      loop.execute(turns::close);
    }
  }

  /** The room at this location, which is at a site. */
  public OptionalLong freeBytes() throws TransferException {
    return waitFor(
        onLoop(() -> endpoints.control(siteOf(location)).freeBytes(location.sitePath())));
  }

  /** The path from another site to this location's, which measures it unless it knows it. */
  public Report.Reach pathFrom(Location source) throws TransferException {
    List<Grant.Scope> scopes =
        GrantScopes.ofSources(TransferRequest.copy(source, location), List.of(source));
    Site granted = waitFor(onLoop(() -> endpoints.granted(siteOf(source), scopes)));
    return waitFor(onLoop(() -> endpoints.control(siteOf(location)).measure(granted)));
  }

  /** The path from this location's site to this host. */
  public Report.Reach pathToHere(boolean measure) throws TransferException {
    return waitFor(
        new Scout(workshop.dialling()).survey(siteOf(location), Direction.RECEIVE, measure));
  }

  private Site siteOf(Location at) {
    return workshop.siteOf(at).orElseThrow();
  }

  /** Hands the entries to the consumer on the caller's thread, no faster than it takes them. */
  public void list(boolean recursive, Consumer<FileInfo> consumer) throws TransferException {
    Place place = place(LocalRoot::ofDestination);
    ListedEntries entries = new ListedEntries(location, LocalRoot.nameOf(location));
    stopped.whenComplete((never, failure) -> entries.failed(Failures.from(failure)));
    CompletableFuture<Listing> opening =
        CompletableFuture.supplyAsync(
            () ->
                place.endpoint.list(
                    List.of(place.path), recursive ? Listing.MAX_DEPTH : 1, entries),
            loop);
    try {
      Listing listing = waitFor(opening);
      loop.execute(() -> listing.request(LISTED_AHEAD));
      entries.drain(
          consumer, LISTED_AHEAD / 4, () -> loop.execute(() -> listing.request(LISTED_AHEAD / 4)));
    } finally {
      // Even if the wait was interrupted, or the endpoint would never close.
      opening.thenAcceptAsync(Listing::close, loop);
    }
  }

  private Place place(Function<Location, LocalRoot> rootOf) throws TransferException {
    Site site = workshop.siteOf(location).orElse(null);
    if (site != null) {
      return new Place(
          onLoop(() -> endpoints.remote(site, Terms.Flow.NONE, null, tuning -> {})),
          location.sitePath());
    }
    URI server = location.server().orElse(null);
    if (server != null) {
      return new Place(
          onLoop(
              () ->
                  endpoints.foreign(
                      server, Direction.RECEIVE, null, ReadPace.local(0), tuning -> {})),
          location.sitePath());
    }
    try {
      LocalRoot root = rootOf.apply(location);
      return new Place(endpoints.local(root.directory(), ReadPace.local(0)), root.path());
    } catch (IOException | IllegalArgumentException e) {
      throw Failures.from(e);
    }
  }

  private <T> T call(Place place, BiFunction<Endpoint, FilePath, CompletableFuture<T>> operation)
      throws TransferException {
    return waitFor(onLoop(() -> operation.apply(place.endpoint, place.path)));
  }

  private <T> T onLoop(Supplier<T> task) throws TransferException {
    return waitFor(CompletableFuture.supplyAsync(task, loop));
  }

  private <T> T waitFor(CompletableFuture<T> future) throws TransferException {
    try {
      CompletableFuture.anyOf(future, stopped).get();
      return future.get();
    } catch (ExecutionException e) {
      throw Failures.from(e);
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    }
  }

  @Override
  public void close() {
    loop.execute(
        () -> endpoints.close().whenComplete((closed, failure) -> released.complete(null)));
    released.join();
  }
}
