package org.enablegrid.transfer.internal.plan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.local.Disk;
import org.enablegrid.transfer.internal.local.LocalEndpoint;
import org.enablegrid.transfer.internal.local.Owners;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.local.Writer;
import org.enablegrid.transfer.internal.remote.block.BlockEndpoint;
import org.enablegrid.transfer.internal.remote.block.Dialling;
import org.enablegrid.transfer.internal.remote.block.Purpose;
import org.enablegrid.transfer.internal.remote.block.SiteControl;
import org.enablegrid.transfer.internal.remote.block.Stripe;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.Tuning;
import org.enablegrid.transfer.storage.LocalStorage;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens the endpoints of one transfer or operation, and closes them all at its end. */
final class Endpoints {
  private static final Logger LOG = LoggerFactory.getLogger(Endpoints.class);

  private final Workshop workshop;
  private final Loop loop;
  private final Instant started = Instant.now();
  private final String transferId;
  private final Map<String, SiteControl> controls = new HashMap<>();
  private final List<Endpoint> opened = new CopyOnWriteArrayList<>();
  private final List<Stripe> stripes = new CopyOnWriteArrayList<>();
  private final List<Storage> storages = new CopyOnWriteArrayList<>();

  Endpoints(Workshop workshop, Loop loop) {
    this.workshop = workshop;
    this.loop = loop;
    Home home = workshop.home();
    this.transferId =
        home != null ? home.transferId() : Long.toHexString(ThreadLocalRandom.current().nextLong());
  }

  Workshop workshop() {
    return workshop;
  }

  Loop loop() {
    return loop;
  }

  String transferId() {
    return transferId;
  }

  /** On the loop. One session with each site carries all the orders to it. */
  SiteControl control(Site site) {
    return controls.computeIfAbsent(
        site.name(), name -> new SiteControl(remote(site, Terms.Flow.NONE, null, tuning -> {})));
  }

  /**
   * On the loop. The site as another may know it: with a grant for these scopes, in place of our
   * token.
   */
  CompletableFuture<Site> granted(Site site, List<Grant.Scope> scopes) {
    return control(site)
        .grant(scopes, false)
        .thenApply(grant -> Site.of(site.name(), site.hosts(), () -> grant));
  }

  /** The files of the server in which this transfer runs. */
  Endpoint home(ReadPace pace) {
    Endpoint endpoint = requireNonNull(workshop.home()).storage().apply(loop, pace);
    opened.add(endpoint);
    return endpoint;
  }

  /** On the loop. Starts to connect. */
  BlockEndpoint remote(
      Site site, Terms.Flow flow, @Nullable TransferRequest request, Consumer<Tuning> onTuned) {
    Purpose purpose = new Purpose(flow, request, transferId, this::description, onTuned);
    BlockEndpoint endpoint = new BlockEndpoint(workshop.dialling(), loop, site, purpose);
    opened.add(endpoint);
    return endpoint;
  }

  /**
   * On the loop. The server that a URL names.
   *
   * @param request null for an operation that moves no data
   * @param pace how fast blocks may be made of what it sends
   */
  Endpoint foreign(
      URI server,
      Direction direction,
      @Nullable TransferRequest request,
      ReadPace pace,
      Consumer<Tuning> onTuned) {
    Dialling dialling = workshop.dialling();
    Terms.Flow flow = direction == Direction.SEND ? Terms.Flow.FROM_DIALLER : Terms.Flow.TO_DIALLER;
    Purpose purpose =
        new Purpose(
            request == null ? Terms.Flow.NONE : flow,
            request,
            transferId,
            this::description,
            onTuned);
    Endpoint endpoint =
        Adapters.open(
            new Remote(
                server,
                loop,
                workshop.network(),
                workshop.pool(),
                dialling.paths(),
                dialling::kernel,
                request,
                direction,
                pace,
                loop.tracer() == null ? onTuned : Tracing.decisions(loop, server, onTuned),
                workshop.access()),
            site -> new BlockEndpoint(dialling, loop, site, purpose));
    opened.add(endpoint);
    return endpoint;
  }

  List<Stripe> stripesOf(BlockEndpoint site) {
    List<Stripe> hosts = site.stripes();
    stripes.addAll(hosts);
    return hosts;
  }

  /** Blocks. */
  Endpoint local(Path directory, ReadPace pace) throws IOException {
    Storage storage = LocalStorage.open(directory);
    storages.add(storage);
    Disk disk = new Disk(storage, loop, workshop.pool(), workshop.network().allocator());
    Writer writer = new Writer(transferId, description(), () -> true, path -> true);
    Endpoint endpoint = new LocalEndpoint(disk, pace, new Owners(), writer);
    opened.add(endpoint);
    return endpoint;
  }

  /** Closes an endpoint that is made of others, before them. */
  <E extends Endpoint> E adopt(E composite) {
    opened.add(0, composite);
    return composite;
  }

  private String description() {
    if (workshop.home() != null) {
      return workshop.home().transferDescription();
    }
    // An Instant would print the same, after loading the JDK's date formatters.
    return "the transfer that process "
        + ProcessHandle.current().pid()
        + " began at "
        + LocalDateTime.ofEpochSecond(started.getEpochSecond(), 0, ZoneOffset.UTC)
        + "Z";
  }

  /** On the loop, once every handle is closed. Never fails. */
  CompletableFuture<?> close() {
    List<CompletableFuture<Void>> closing = new ArrayList<>();
    opened.forEach(endpoint -> closing.add(endpoint.close()));
    stripes.forEach(stripe -> closing.add(stripe.close()));
    return CompletableFuture.allOf(closing.toArray(CompletableFuture<?>[]::new))
        .handleAsync((done, failure) -> closeStorages(), workshop.pool());
  }

  private boolean closeStorages() {
    for (Endpoint endpoint : opened) {
      if (endpoint instanceof LocalEndpoint local) {
        local.sweep();
      }
    }
    for (Storage storage : storages) {
      try {
        storage.close();
      } catch (IOException e) {
        LOG.debug("Could not close {}", storage, e);
      }
    }
    return true;
  }
}
