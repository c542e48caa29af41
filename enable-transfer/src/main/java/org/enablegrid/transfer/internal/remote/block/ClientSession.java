package org.enablegrid.transfer.internal.remote.block;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.model.Observation;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.internal.wire.DataStream;
import org.enablegrid.transfer.internal.wire.FrameReader;
import org.enablegrid.transfer.internal.wire.PathReport;
import org.enablegrid.transfer.internal.wire.Replies;
import org.enablegrid.transfer.internal.wire.RequestWriter;
import org.enablegrid.transfer.internal.wire.Requests;
import org.enablegrid.transfer.internal.wire.Session;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** The dialler's end of one session: its connections, its tuning, and its open handles. */
final class ClientSession implements Session.Events, Tuner.Events {
  private final Dialling dialling;
  private final Loop loop;
  private final Site site;
  private final HostPort host;
  private final Purpose purpose;
  private final Session session;
  private final Dialler dialler;
  private final Requests requests;
  private final PathRecord path = new PathRecord();

  /** In the order opened, so that after a failure a directory is retried before its files. */
  private final Map<Integer, RemoteHandle> handles = new LinkedHashMap<>();

  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private @Nullable Tuner tuner;
  private int lastHandle;
  private boolean ended;
  private boolean onTrial;

  ClientSession(Dialling dialling, Loop loop, Site site, HostPort host, Purpose purpose) {
    this.dialling = dialling;
    this.loop = loop;
    this.site = site;
    this.host = host;
    this.purpose = purpose;
    this.session =
        new Session(loop, new MemoryBudget(() -> dialling.shares.memoryBytes(host)), this);
    this.dialler = new Dialler(dialling, loop, session, site, host, purpose, this::fail);
    this.requests = new RequestWriter(session::send);
    dialling.shares.join(host);
    joinTrace();
    dialler.start();
    session.start();
  }

  /** An ordered transfer can gain a trace under way, from a client that comes to follow it. */
  private void joinTrace() {
    Tracer tracer = loop.tracer();
    if (tracer != null) {
      boolean ambiguous = site.hosts().size() > 1 || site.name().equals(tracer.host());
      session.trace(tracer, ambiguous ? site.name() + "/" + host : site.name());
    }
  }

  Requests requests() {
    return requests;
  }

  Session session() {
    return session;
  }

  HostPort host() {
    return host;
  }

  /** Once the site has answered. */
  InetAddress localAddress() {
    return dialler.route().join().local().getAddress();
  }

  /** A trial holds its streams back on purpose, so its session says nothing of the path. */
  void putOnTrial() {
    onTrial = true;
  }

  boolean hasEnded() {
    return ended;
  }

  int register(RemoteHandle handle) {
    handles.put(++lastHandle, handle);
    return lastHandle;
  }

  /** Returns whether the handle was still open. */
  boolean unregister(int handle) {
    return handles.remove(handle) != null;
  }

  /** The server's messages name paths from its root. */
  TransferException fromSite(TransferException failure) {
    return new TransferException(failure.code(), site.name() + ": " + failure.getMessage());
  }

  /** For a failure of this host alone among its site's. */
  TransferException atHost(TransferException failure) {
    boolean named = failure.getMessage().contains(host.toString());
    return named
        ? failure
        : new TransferException(failure.code(), "at " + host + ", " + failure.getMessage());
  }

  @Override
  public void frame(FrameReader frame) {
    Replies.dispatch(frame, handles);
  }

  @Override
  public void block(int handle, Block block) {
    RemoteHandle to = handles.get(handle);
    if (to == null) {
      block.release();
    } else {
      to.block(block);
    }
  }

  @Override
  public void lost(int handle, Range range) {
    RemoteHandle from = handles.get(handle);
    if (from != null) {
      from.lost(range);
    }
  }

  @Override
  public void welcomed(KernelLimits peer) {
    dialler.welcomed();
    Terms terms = dialler.route().join().terms();
    if (terms.flow() == Terms.Flow.FROM_DIALLER && tuner == null) {
      tuner =
          new Tuner(
              session,
              terms,
              terms.kernel(),
              peer,
              dialling.network.isNative(),
              dialling.shares.crowd(),
              this);
      tuner.start();
    }
  }

  @Override
  public void streamOpened(DataStream stream) {
    if (tuner != null) {
      tuner.streamOpened(stream);
    }
  }

  @Override
  public void streamsWanted(int streams) {
    dialler.want(streams);
  }

  @Override
  public int allowedStreams() {
    return dialling.shares.streams(host);
  }

  @Override
  public void tuned(PathReport report) {
    if (path.tuned(report)) {
      purpose.onTuned().accept(report);
    }
  }

  @Override
  public void tick(long nowNanos) {
    joinTrace();
    path.tick(session, nowNanos);
    if (tuner != null) {
      tuner.tick(nowNanos);
    }
    dialler.tick(nowNanos);
  }

  @Override
  public void disconnected(Throwable cause) {
    dialler.controlLost(cause);
  }

  @Override
  public void ended(Optional<TransferException> failure) {
    fail(
        failure
            .map(this::fromSite)
            .orElseGet(
                () -> DialFailures.explain(site, host, new IOException("it ended the session"))));
  }

  private void fail(TransferException failure) {
    close();
    while (!handles.isEmpty()) {
      int first = handles.keySet().iterator().next();
      requireNonNull(handles.remove(first)).sessionFailed(failure);
    }
  }

  /** Completes when the connections are closed and the path has been remembered. */
  CompletableFuture<Void> close() {
    if (!ended) {
      ended = true;
      dialler.stop();
      dialling.shares.leave(host);
      CompletableFuture<?> remembered = remember();
      loop.when(
          session.close(Optional.empty()),
          disconnected -> {
            dialler.close();
            remembered.whenComplete((done, failure) -> closed.complete(null));
          },
          failure -> closed.complete(null));
    }
    return closed;
  }

  private CompletableFuture<?> remember() {
    Optional<Observation> seen =
        Optional.ofNullable(dialler.route().getNow(null))
            .flatMap(
                route ->
                    path.observation(
                        route.local().getAddress(),
                        route.remote().getAddress(),
                        purpose.direction()));
    if (seen.isEmpty() || onTrial) {
      return CompletableFuture.completedFuture(null);
    }
    return CompletableFuture.runAsync(() -> dialling.paths.report(seen.get()), dialling.blocking);
  }
}
