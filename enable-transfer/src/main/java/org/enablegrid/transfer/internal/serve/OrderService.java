package org.enablegrid.transfer.internal.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.activity.AuditLog;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.local.DiskPool;
import org.enablegrid.transfer.internal.remote.block.Scout;
import org.enablegrid.transfer.internal.wire.Feeding;
import org.enablegrid.transfer.internal.wire.MalformedFrameException;
import org.enablegrid.transfer.internal.wire.Order;
import org.enablegrid.transfer.internal.wire.Orders;
import org.enablegrid.transfer.internal.wire.Replies;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.internal.wire.Reports;
import org.enablegrid.transfer.internal.wire.Session;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.Storage;

/** Carries out one session's {@link Orders}. Lives on its loop. */
final class OrderService implements Orders {
  private static final int MAX_HANDLES = 256;

  /** Reports wait beyond this, so that a client on a slow line still hears of every file. */
  private static final long MAX_BACKLOG_BYTES = 4 << 20;

  private final Serving serving;
  private final Sessions sessions;
  private final Session session;
  private final Loop loop;
  private final Caller caller;
  private final Set<Integer> open = new HashSet<>();
  private final Map<Integer, Follower> followers = new HashMap<>();
  private final Map<String, Runnable> feedLeases = new HashMap<>();
  private ByteArrayOutputStream parts = new ByteArrayOutputStream(0);
  private boolean closed;

  OrderService(Serving serving, Sessions sessions, Session session, Loop loop, Caller caller) {
    this.serving = serving;
    this.sessions = sessions;
    this.session = session;
    this.loop = loop;
    this.caller = caller;
  }

  @Override
  public void grant(int handle, List<Grant.Scope> scopes, boolean dialOut) {
    prepare(
        handle,
        () -> lend(scopes, dialOut),
        token -> replies(handle).answered(Optional.empty(), token));
  }

  private String lend(List<Grant.Scope> scopes, boolean dialOut) {
    Grant lent =
        caller.rights().grant().narrowedTo(scopes, dialOut, Instant.now().plus(GRANT_LIFE));
    String token = serving.tokens().mint(lent).secret();
    String allowed =
        lent.scopes().stream().map(Grant.Scope::toString).collect(Collectors.joining(" "));
    caller
        .rights()
        .trail()
        .note("grant", AuditLog.field("scopes", FilePath.escape(allowed.getBytes(UTF_8))), null);
    return token;
  }

  @Override
  public void survey(int handle, Site site, boolean measure) {
    prepare(
        handle,
        () -> reach(site, measure),
        reach -> loop.when(reach, found -> report(handle, found), replies(handle)::failed));
  }

  private CompletableFuture<Report.Reach> reach(Site site, boolean measure) {
    try {
      return new Scout(sessions.outbound().newDialling())
          .survey(sessions.outbound().vet(site, caller), Direction.RECEIVE, measure);
    } catch (TransferException refused) {
      return CompletableFuture.completedFuture(Report.Reach.none(refused.getMessage()));
    }
  }

  @Override
  public void freeSpace(int handle, FilePath path) {
    prepare(
        handle,
        () -> {
          caller.rights().check(path, Grant.Verb.CREATE);
          Storage storage = serving.storage();
          return storage == null ? OptionalLong.empty() : storage.freeBytes(path);
        },
        free ->
            replies(handle)
                .answered(Optional.empty(), free.isEmpty() ? "" : Long.toString(free.getAsLong())));
  }

  @Override
  public void feed(int handle, Feeding feeding) {
    String id = caller.idOf(feeding.transferId());
    if (!feedLeases.containsKey(id) && feedLeases.size() >= MAX_HANDLES) {
      throw new MalformedFrameException("more than " + MAX_HANDLES + " feeds");
    }
    prepare(
        handle,
        () -> vetted(feeding),
        allowed -> {
          feedLeases.computeIfAbsent(id, sessions.feeds()::lease);
          sessions.feeds().update(id, allowed);
          replies(handle).answered(Optional.empty(), "");
        });
  }

  private Feeding vetted(Feeding feeding) throws TransferException {
    caller.rights().checkEncrypted(feeding.encrypted());
    List<Feeding.Relay> relays = new ArrayList<>();
    for (Feeding.Relay relay : feeding.relays()) {
      relays.add(
          new Feeding.Relay(sessions.outbound().vet(relay.site(), caller), relay.directory()));
    }
    return feeding.withRelays(relays);
  }

  /** The parts of one order come together, so one buffer serves all handles. */
  @Override
  public void orderPart(int handle, byte[] part) {
    if (parts.size() + part.length > MAX_ORDER_BYTES) {
      throw new MalformedFrameException("an order of more than " + MAX_ORDER_BYTES + " bytes");
    }
    parts.writeBytes(part);
  }

  @Override
  public void order(int handle) {
    byte[] bytes = parts.toByteArray();
    parts = new ByteArrayOutputStream(0);
    Follower follower =
        new Follower(caller, report -> loop.execute(() -> report(handle, report)), loop.tracer());
    followers.put(handle, follower);
    prepare(
        handle,
        () -> {
          sessions.jobs().run(vetted(Order.parse(bytes)), follower);
          return true;
        },
        started -> {});
  }

  private Order vetted(Order order) throws TransferException {
    caller.rights().checkEncrypted(order.request().encrypted());
    List<Site> peers = new ArrayList<>();
    for (Site peer : order.peers()) {
      peers.add(sessions.outbound().vet(peer, caller));
    }
    return new Order(
        order.home(),
        peers,
        order.request(),
        Siblings.vet(order, caller, serving, sessions.outbound()));
  }

  @Override
  public void cancel(int handle) {
    Optional.ofNullable(followers.get(handle)).ifPresent(Follower::cancel);
  }

  /** Opens a handle, and does the part of its work that blocks. */
  private <T> void prepare(int handle, DiskPool.Task<T> task, Consumer<T> done) {
    if (!open.add(handle) || open.size() > MAX_HANDLES) {
      throw new MalformedFrameException(
          "a handle in use, or more than " + MAX_HANDLES + " orders at once");
    }
    serving
        .pool()
        .run(
            loop,
            () -> {
              caller.rights().checkInForce();
              return task.run();
            },
            value -> {
              if (!closed) {
                done.accept(value);
              }
            },
            replies(handle)::failed);
  }

  private Replies replies(int handle) {
    return new Replies(session, handle, this::forget);
  }

  private void report(int handle, Report report) {
    if (open.contains(handle)) {
      session.send(Reports.toFrame(handle, report));
    }
    if (report instanceof Report.Reach || report instanceof Report.Finished) {
      forget(handle);
    }
  }

  private void forget(int handle) {
    open.remove(handle);
    Optional.ofNullable(followers.remove(handle)).ifPresent(Follower::leave);
  }

  /** The buffer of an order's parts grows by doubling. */
  long heldBytes() {
    return 2L * parts.size();
  }

  /** A client that has gone holds nothing up. If it comes back, it orders again. */
  void tick() {
    boolean behind = session.backlogBytes() > MAX_BACKLOG_BYTES;
    if (behind && !session.isConnected()) {
      for (int handle : List.copyOf(followers.keySet())) {
        replies(handle)
            .failed(
                new TransferException(
                    TransferException.Code.UNREACHABLE,
                    "the transfer went on while this client was away"));
      }
    }
    followers.values().forEach(follower -> follower.hold(behind));
  }

  /** Ordered transfers go on. */
  void close() {
    closed = true;
    List.copyOf(open).forEach(this::forget);
    feedLeases.values().forEach(Runnable::run);
  }
}
