package org.enablegrid.transfer.internal.relay;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.endpoint.FilePaths;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Sink;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.remote.block.BlockEndpoint;
import org.enablegrid.transfer.internal.remote.block.Dialling;
import org.enablegrid.transfer.internal.remote.block.Purpose;
import org.enablegrid.transfer.internal.wire.Feeding;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * A destination of a replication. To the source it claims to hold every byte already, so the source
 * sends only CRCs, and the bytes come from relays. Without a feed it changes nothing. Lives on the
 * loop.
 */
public final class FedSink {
  /** The connection to a relay, and the latest grant for it. */
  private record Upstream(BlockEndpoint endpoint, AtomicReference<String> grant) {}

  private final Loop loop;
  private final Feeds feeds;
  private final String transferId;
  private final Supplier<Dialling> diallings;
  private final Map<String, Upstream> upstreams = new HashMap<>();
  private final Set<FedFile> files = new LinkedHashSet<>();

  /** Files that came wrong from a relay, and now come from the source. */
  private final Set<FilePath> doubted = new HashSet<>();

  private @Nullable Feeding feeding;
  private @Nullable Runnable leaveFeed;
  private @Nullable Dialling dialling;

  public FedSink(Loop loop, Feeds feeds, String transferId, Supplier<Dialling> diallings) {
    this.loop = loop;
    this.feeds = feeds;
    this.transferId = transferId;
    this.diallings = diallings;
  }

  public SinkFile write(Sink storage, Placement placement, SinkFile.Events events) {
    if (leaveFeed == null && feeds.has(transferId)) {
      leaveFeed = feeds.follow(transferId, changed -> loop.execute(() -> reroute(changed)));
      feeding = feeds.latest(transferId).orElse(null);
    }
    FileInfo info = placement.info();
    if (feeding == null
        || info.kind() != FileInfo.Kind.FILE
        || info.sizeBytes() == 0
        || !info.path().startsWith(feeding.directory())
        || doubted.contains(info.path())) {
      return storage.write(placement, events);
    }
    FedFile file = new FedFile(this, storage, placement, events);
    files.add(file);
    return file;
  }

  private void reroute(Feeding changed) {
    feeding = changed;
    for (Feeding.Relay relay : changed.relays()) {
      Optional.ofNullable(upstreams.get(relay.site().name()))
          .ifPresent(known -> known.grant.set(relay.site().token().get()));
    }
    List.copyOf(files).forEach(FedFile::rerouted);
  }

  /** The first relay whose site is not among these. */
  Optional<Feeding.Relay> relayOtherThan(Set<String> sites) {
    return requireNonNull(feeding).relays().stream()
        .filter(relay -> !sites.contains(relay.site().name()))
        .findFirst();
  }

  SourceFile open(Feeding.Relay relay, FileInfo info, SourceFile.Events events) {
    Upstream upstream = upstreams.computeIfAbsent(relay.site().name(), name -> connect(relay));
    FilePath below = FilePaths.below(requireNonNull(feeding).directory(), info.path());
    return upstream.endpoint.readArriving(info.withPath(relay.directory().resolve(below)), events);
  }

  private Upstream connect(Feeding.Relay relay) {
    dialling = dialling == null ? diallings.get() : dialling;
    AtomicReference<String> grant = new AtomicReference<>(relay.site().token().get());
    Site site =
        Site.of(relay.site().name(), relay.site().hosts(), () -> requireNonNull(grant.get()));
    Location there = Location.of(site.name(), relay.directory());
    Feeding terms = requireNonNull(feeding);
    // There are other relays to turn to, so this one gets no second chance.
    TransferRequest request =
        TransferRequest.copy(there, there)
            .withEncryption(terms.encrypted())
            .withRetryFor(Duration.ZERO);
    if (terms.limitBytesPerSecond() > 0) {
      request = request.withLimitBytesPerSecond(terms.limitBytesPerSecond());
    }
    Purpose purpose =
        new Purpose(
            Terms.Flow.TO_DIALLER,
            request,
            terms.transferId(),
            () -> "a replication",
            tuning -> {});
    return new Upstream(new BlockEndpoint(dialling, loop, site, purpose), grant);
  }

  void doubt(FilePath path) {
    doubted.add(path);
  }

  void closed(FedFile file) {
    files.remove(file);
  }

  /** Once its files are closed. */
  public CompletableFuture<Void> close() {
    Optional.ofNullable(leaveFeed).ifPresent(Runnable::run);
    return CompletableFuture.allOf(
            upstreams.values().stream()
                .map(upstream -> upstream.endpoint.close())
                .toArray(CompletableFuture<?>[]::new))
        .whenComplete((done, failure) -> Optional.ofNullable(dialling).ifPresent(Dialling::close));
  }
}
