package org.enablegrid.transfer.internal.plan;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.composite.Member;
import org.enablegrid.transfer.internal.composite.PooledSource;
import org.enablegrid.transfer.internal.composite.Replica;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.engine.Origin;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.Tuning;

/** Puts a {@link PooledSource} together, from a site's hosts or from the replicas of a request. */
final class SourcePool {
  private record Summed(
      int streams,
      int bufferBytes,
      Optional<String> congestionControl,
      Optional<Tuning.Limit> limit,
      String reason)
      implements Tuning {}

  private final Endpoints endpoints;
  private final TransferRequest request;
  private final Consumer<Tuning> onTuned;
  private final BiConsumer<Location, String> onBypassed;
  private final Map<Location, Replica> remotes = new HashMap<>();
  private final Map<String, Tuning> tunings = new HashMap<>();

  SourcePool(
      Endpoints endpoints,
      TransferRequest request,
      Consumer<Tuning> onTuned,
      BiConsumer<Location, String> onBypassed) {
    this.endpoints = endpoints;
    this.request = request;
    this.onTuned = onTuned;
    this.onBypassed = onBypassed;
  }

  /** On the loop. A whole site to read from, through all its hosts. */
  Endpoint site(Site site) {
    return site.hosts().size() == 1
        ? endpoints.remote(site, Terms.Flow.TO_DIALLER, request, onTuned)
        : hostsOf(site);
  }

  /** As {@link #site}, but a pool even of one host, which bounds what is asked of it at once. */
  PooledSource hostsOf(Site site) {
    return pool(List.of(replica(site, Location.of(site.name(), FilePath.ROOT))));
  }

  /** On the loop. A pool of the one server that a URL names. */
  PooledSource serverOf(Location url) {
    return pool(List.of(foreignReplica(Location.of(url.server().orElseThrow()))));
  }

  /** Blocks. A pool of one local directory. */
  PooledSource directory(Path directory, ReadPace pace) throws IOException {
    return pool(
        List.of(replica(Location.of(directory), new LocalRoot(directory, FilePath.ROOT), pace)));
  }

  /** All that a request may read from, its sources first. */
  static Set<Location> replicasOf(TransferRequest request) {
    Set<Location> locations = new LinkedHashSet<>(request.sources());
    locations.addAll(request.also());
    return locations;
  }

  /**
   * @throws IllegalArgumentException if the request's replicas cannot be read from here
   */
  static void check(Workshop workshop, TransferRequest request) {
    request.also().forEach(workshop::siteOf);
    boolean betweenSites =
        request.destination().site().isPresent()
            && replicasOf(request).stream().anyMatch(each -> each.site().isPresent());
    if (!request.also().isEmpty() && betweenSites && !request.viaClient()) {
      throw new IllegalArgumentException(
          "a site reads from one other at a time; leave the replicas out, or send the data through this host with --via-client");
    }
  }

  /** On the loop. Starts to connect to the request's source and its other replicas. */
  void connectReplicas() {
    for (Location location : replicasOf(request)) {
      endpoints
          .workshop()
          .siteOf(location)
          .ifPresent(site -> remotes.put(location, replica(site, location)));
      if (location.server().isPresent()) {
        remotes.put(location, foreignReplica(location));
      }
    }
  }

  /** Blocks. The pool's root is the source itself. */
  Origin openReplicas(Function<Location, LocalRoot> rootOf, ReadPace pace) throws IOException {
    List<Replica> replicas = new ArrayList<>();
    Map<Location, TransferException> failures = new LinkedHashMap<>();
    for (Location location : replicasOf(request)) {
      try {
        replicas.add(
            remotes.containsKey(location)
                ? remotes.get(location)
                : replica(location, rootOf.apply(location), pace));
      } catch (IOException e) {
        failures.put(location, Failures.from(e));
      }
    }
    if (replicas.isEmpty()) {
      throw failures.values().iterator().next();
    }
    failures.forEach(
        (location, why) ->
            endpoints.loop().execute(() -> onBypassed.accept(location, why.getMessage())));
    Location source = request.sources().get(0);
    return new Origin(
        pool(replicas),
        List.of(new Origin.Item(source, FilePath.ROOT, LocalRoot.nameOf(source))),
        Optional.empty());
  }

  /** Each host gets a session, and so advice, of its own. */
  private Replica replica(Site site, Location location) {
    List<Member> members = new ArrayList<>();
    for (String host : new LinkedHashSet<>(site.hosts())) {
      Site alone = Site.of(site.name(), List.of(host), site.token());
      String name = alone.toString();
      members.add(
          new Member(
              name,
              heard ->
                  endpoints.remote(
                      alone,
                      Terms.Flow.TO_DIALLER,
                      request,
                      heard.andThen(tuning -> tuned(name, tuning)))));
    }
    return new Replica(location, location.sitePath(), members);
  }

  private Replica foreignReplica(Location url) {
    URI server = url.server().orElseThrow();
    String name = Location.of(server).toString();
    Endpoint endpoint =
        endpoints.foreign(
            server, Direction.RECEIVE, request, ReadPace.local(0), tuning -> tuned(name, tuning));
    return new Replica(url, url.sitePath(), List.of(new Member(name, endpoint)));
  }

  private Replica replica(Location location, LocalRoot root, ReadPace pace) throws IOException {
    // The pool looks into blocks, so they cannot stay in the page cache.
    ReadPace inMemory =
        new ReadPace(pace.memory(), pace.blockBytes(), pace.limitBytesPerSecond(), false);
    Member disk = new Member(location.toString(), endpoints.local(root.directory(), inMemory));
    return new Replica(location, root.path(), List.of(disk));
  }

  private PooledSource pool(List<Replica> replicas) {
    return endpoints.adopt(
        new PooledSource(
            endpoints.loop(), replicas, request.limitBytesPerSecond().orElse(0), onBypassed));
  }

  private void tuned(String host, Tuning latest) {
    tunings.put(host, latest);
    onTuned.accept(
        tunings.size() == 1
            ? latest
            : new Summed(
                tunings.values().stream().mapToInt(Tuning::streams).sum(),
                latest.bufferBytes(),
                latest.congestionControl(),
                latest.limit(),
                "from " + tunings.size() + " hosts; at " + host + ", " + latest.reason()));
  }
}
