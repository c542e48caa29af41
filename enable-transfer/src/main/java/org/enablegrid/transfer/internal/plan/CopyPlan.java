package org.enablegrid.transfer.internal.plan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.engine.Origin;
import org.enablegrid.transfer.internal.engine.Target;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.enablegrid.transfer.internal.remote.block.BlockEndpoint;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;

/** The endpoints of one copy, and where its locations lie in them. */
final class CopyPlan {

  record Ready(List<Origin> origins, Target target) {}

  private final TransferRequest request;
  private final Endpoints endpoints;
  private final SourcePool pool;
  private final Map<Object, Endpoint> sources = new HashMap<>();
  private final @Nullable BlockEndpoint remoteSink;
  private final @Nullable Endpoint foreignSink;
  private final ReadPace pace;
  private final HostPairs pairs;

  /** On the loop. Starts to connect to the sites, while {@link #open} sees to the disks. */
  CopyPlan(
      Workshop workshop,
      TransferRequest request,
      Endpoints endpoints,
      Consumer<Tuning> onTuned,
      BiConsumer<Location, String> onBypassed) {
    this.request = request;
    this.endpoints = endpoints;
    this.remoteSink =
        workshop
            .siteOf(request.destination())
            .map(site -> endpoints.remote(site, Terms.Flow.FROM_DIALLER, request, onTuned))
            .orElse(null);
    long limitBytesPerSecond = request.limitBytesPerSecond().orElse(0);
    this.pace =
        remoteSink != null
            ? remoteSink.pace(limitBytesPerSecond)
            : ReadPace.local(limitBytesPerSecond);
    this.foreignSink =
        request
            .destination()
            .server()
            .map(server -> endpoints.foreign(server, Direction.SEND, request, pace, onTuned))
            .orElse(null);
    this.pairs =
        new HostPairs(
            endpoints,
            request,
            remoteSink,
            why -> onBypassed.accept(request.destination(), why.getMessage()));
    this.pool = new SourcePool(endpoints, request, onTuned, onBypassed);
    if (request.also().isEmpty()) {
      workshop
          .siteOf(request.sources().get(0))
          .ifPresent(site -> sources.put(site.name(), pool.site(site)));
      for (Location source : request.sources()) {
        source
            .server()
            .ifPresent(
                server ->
                    sources.computeIfAbsent(
                        server,
                        any ->
                            endpoints.foreign(server, Direction.RECEIVE, request, pace, onTuned)));
      }
    } else {
      pool.connectReplicas();
    }
  }

  /**
   * @throws IllegalArgumentException if no copy can come of the request
   */
  static void check(Workshop workshop, TransferRequest request) {
    Location destination = request.destination();
    workshop.siteOf(destination);
    SourcePool.check(workshop, request);
    Map<FilePath, Location> byName = new HashMap<>();
    for (Location source : request.sources()) {
      workshop.siteOf(source);
      if (source.localPath().isEmpty() && placeOf(source).equals(placeOf(destination))) {
        refuseCopyIntoItself(request, source);
      }
      Location first = request.sources().get(0);
      if (!source.site().equals(first.site())
          || source.server().isPresent() != first.server().isPresent()) {
        throw new IllegalArgumentException(
            first + " and " + source + " lie in different places; copy from one place at a time");
      }
      Location sameName = source.isContents() ? null : byName.put(LocalRoot.nameOf(source), source);
      if (sameName != null) {
        throw new IllegalArgumentException(
            sameName
                + " and "
                + source
                + " would land on the same name; copy them to different directories");
      }
    }
    if (request.sources().size() > 1 && byName.size() == request.sources().size()) {
      request.selection().paths().ifPresent(paths -> checkNamed(paths, byName.keySet()));
    }
  }

  /** The site's name or the URL's server; "" for this host. */
  private static Object placeOf(Location location) {
    return location.server().isPresent() ? location.server().get() : location.site().orElse("");
  }

  private static void checkNamed(List<FilePath> paths, Set<FilePath> sourceNames) {
    for (FilePath path : paths) {
      FilePath first = path;
      while (!first.parent().isRoot()) {
        first = first.parent();
      }
      if (!first.isRoot() && !sourceNames.contains(first)) {
        throw new IllegalArgumentException(
            path
                + " is in none of the sources; with several, begin each path with its source's name");
      }
    }
  }

  private static void refuseCopyIntoItself(TransferRequest request, Location source) {
    if (request.destination().sitePath().startsWith(source.sitePath())
        && request.operation() != TransferRequest.Operation.CHECK
        && request.selection().pairs().isEmpty()) {
      throw intoItself(source);
    }
  }

  private static IllegalArgumentException intoItself(Location source) {
    return new IllegalArgumentException(
        "cannot copy " + source + " into itself; choose a destination outside it");
  }

  /** Blocks. */
  Ready open() throws IOException {
    Location destination = request.destination();
    boolean directory = destination.isDirectory() || request.sources().size() > 1;
    Endpoint sink = remoteSink != null ? remoteSink : foreignSink;
    if (sink == null && endpoints.workshop().isHome(destination)) {
      sink = endpoints.home(pace);
    }
    if (sink != null) {
      return new Ready(origins(), new Target(sink, destination, destination.sitePath(), directory));
    }
    LocalRoot root = LocalRoot.ofDestination(destination);
    if (request.operation() != TransferRequest.Operation.CHECK) {
      refuseCopyIntoItself(root);
    }
    return new Ready(
        origins(),
        new Target(
            endpoints.local(root.directory(), pace),
            destination,
            root.path(),
            directory || root.path().isRoot()));
  }

  private void refuseCopyIntoItself(LocalRoot destination) throws IOException {
    for (Location source : SourcePool.replicasOf(request)) {
      if (source.localPath().isPresent()) {
        Path from = rootOf(source).realPath();
        Path to = destination.realPath();
        if (to.startsWith(from)
            && Files.isDirectory(from, LinkOption.NOFOLLOW_LINKS)
            && request.selection().pairs().isEmpty()) {
          throw intoItself(source);
        }
      }
    }
  }

  /** A sync, a check and a list of files all look inside the directory that a link leads to. */
  private LocalRoot rootOf(Location source) {
    Selection selection = request.selection();
    boolean entered =
        request.operation() != TransferRequest.Operation.COPY
            || selection.followLinks()
            || selection.paths().isPresent()
            || selection.pairs().isPresent();
    return entered && Files.isDirectory(source.localPath().orElseThrow())
        ? LocalRoot.ofCopied(source.asDirectory())
        : LocalRoot.ofCopied(source);
  }

  /** Neighbours in the request that lie in one source are listed together. */
  private List<Origin> origins() throws IOException {
    if (!request.also().isEmpty()) {
      return List.of(pool.openReplicas(this::rootOf, pace));
    }
    Location first = request.sources().get(0);
    if (endpoints.workshop().isHome(first)) {
      sources.put(first.site().orElseThrow(), reader(endpoints::home, pace));
    } else if (first.site().isPresent() && endpoints.workshop().isHome(request.destination())) {
      String site = first.site().orElseThrow();
      sources.put(site, pairs.striped(requireNonNull(sources.get(site)), endpoints::home));
    }
    List<Origin> origins = new ArrayList<>();
    for (Location location : request.sources()) {
      LocalRoot local = location.localPath().isEmpty() ? null : rootOf(location);
      Optional<FilePath> hostPath = Optional.empty();
      if (local != null && request.selection().followLinks()) {
        local = local.widened();
        hostPath = Optional.of(FilePath.of(NativePaths.toBytes(local.directory())));
      }
      Endpoint source = sources.get(local == null ? placeOf(location) : local.directory());
      if (source == null) {
        Path directory = requireNonNull(local).directory();
        source = reader(each -> endpoints.local(directory, each), pace);
        sources.put(local.directory(), source);
      }
      if (origins.isEmpty() || !origins.get(origins.size() - 1).source().equals(source)) {
        origins.add(new Origin(source, new ArrayList<>(), hostPath));
      }
      FilePath path = local == null ? location.sitePath() : local.path();
      origins
          .get(origins.size() - 1)
          .items()
          .add(new Origin.Item(location, path, LocalRoot.nameOf(location)));
    }
    return origins;
  }

  private Endpoint reader(HostPairs.Opener opener, ReadPace pace) throws IOException {
    return pairs.striped(opener.open(pace), opener);
  }
}
