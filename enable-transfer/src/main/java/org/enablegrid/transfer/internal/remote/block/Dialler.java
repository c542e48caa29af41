package org.enablegrid.transfer.internal.remote.block;

import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.enablegrid.internal.net.Connected;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.Listener;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.TcpInfo;
import org.enablegrid.model.Advice;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.wire.ClearJoin;
import org.enablegrid.transfer.internal.wire.Connections;
import org.enablegrid.transfer.internal.wire.Hello;
import org.enablegrid.transfer.internal.wire.Session;
import org.enablegrid.transfer.internal.wire.SessionKey;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens a session's connections, and replaces those that are lost. The client opens them all, to
 * one port, so that it works from behind NAT. Lives on the loop.
 */
final class Dialler {
  /** What the first connection has found out. */
  record Route(
      InetSocketAddress local,
      InetSocketAddress remote,
      SessionKey key,
      Terms terms,
      String description) {}

  private record Attempt(Opening opening, CompletableFuture<Connected> outcome) {}

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /** A host that has accepted the connection is there, and may just be busy with a crowd. */
  private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(30);

  private static final long REDIAL_NANOS = 250_000_000;
  private static final int MOST_LOSSES_BEFORE_WELCOME = 8;
  private static final long STREAMLESS_NANOS = 30_000_000_000L;
  private static final Logger LOG = LoggerFactory.getLogger(Dialler.class);

  private final Dialling dialling;
  private final Loop loop;
  private final Session session;
  private final Site site;
  private final HostPort host;
  private final Purpose purpose;
  private final Consumer<TransferException> onFailure;
  private final CompletableFuture<Dialling.Credential> credential = new CompletableFuture<>();
  private final CompletableFuture<Route> route = new CompletableFuture<>();
  private final CompletableFuture<Void> welcomed = new CompletableFuture<>();

  /** By identity, as a record's own hashCode is slow to link in a new JVM. */
  private final Set<Attempt> attempts = Collections.newSetFromMap(new IdentityHashMap<>());

  private int wantedStreams;
  private int openStreams;
  private int lastStreamId;
  private int lossesBeforeWelcome;
  private long nextDialNanos = System.nanoTime();
  private long hadStreamsAtNanos = System.nanoTime();
  private long controlLostAtNanos;
  private boolean controlIsUp;
  private boolean closed;

  Dialler(
      Dialling dialling,
      Loop loop,
      Session session,
      Site site,
      HostPort host,
      Purpose purpose,
      Consumer<TransferException> onFailure) {
    this.dialling = dialling;
    this.loop = loop;
    this.session = session;
    this.site = site;
    this.host = host;
    this.purpose = purpose;
    this.onFailure = onFailure;
  }

  /** Connects, and meanwhile gets the token and readies TLS. */
  void start() {
    Opening opening = new Opening(true);
    track(
        new Attempt(opening, dialling.network.connect(host, CONNECT_TIMEOUT, opening)),
        this::firstConnected,
        this::giveUp);
    dialling.blocking.run(
        loop,
        () -> {
          Dialling.Credential found = dialling.credential(site);
          found.tls().warmUp(Listener.BLOCK_ALPN);
          return found;
        },
        credential::complete,
        onFailure);
  }

  CompletableFuture<Route> route() {
    return route;
  }

  private void firstConnected(Connected connected, Opening opening) {
    Channel channel = connected.channel();
    secure(channel, opening, Hello.CONTROL, this::giveUp);
    InetSocketAddress local = (InetSocketAddress) channel.localAddress();
    InetSocketAddress remote = (InetSocketAddress) channel.remoteAddress();
    TcpInfo tcp = SocketTuner.tcpInfo(channel);
    int rttMicros = tcp != null ? tcp.rttMicros() : (int) (connected.connectNanos() / 1000);
    dialling.blocking.run(
        loop,
        () -> {
          Optional<Advice> advice =
              purpose.flow() == Terms.Flow.NONE
                  ? Optional.empty()
                  : dialling.paths.known(
                      local.getAddress(), remote.getAddress(), purpose.direction());
          Terms terms =
              purpose.terms(rttMicros, advice, dialling.firstStreams(host), dialling.kernel.get());
          return new Route(
              local, remote, dialling.newKey(), terms, purpose.transferDescription().get());
        },
        found -> {
          route.complete(found);
          want(found.terms.firstStreams());
        },
        onFailure);
  }

  /** Shakes hands, says hello, and gives the connection to the session. */
  private void secure(Channel channel, Opening opening, int streamId, Consumer<Throwable> failed) {
    credential.thenAcceptAsync(
        mine -> {
          opening
              .secure(channel, mine.tls(), host, HANDSHAKE_TIMEOUT)
              .whenComplete(
                  (done, cause) -> {
                    if (cause != null) {
                      loop.execute(() -> failed.accept(cause));
                    } else {
                      route.thenAcceptAsync(
                          known -> greet(channel, streamId, known, mine.token(), failed),
                          channel.eventLoop());
                    }
                  });
        },
        channel.eventLoop());
  }

  private void greet(
      Channel channel, int streamId, Route known, String token, Consumer<Throwable> failed) {
    if (!channel.isActive()) {
      loop.execute(() -> failed.accept(new IOException("the connection was closed")));
      return;
    }
    channel.writeAndFlush(
        new Hello(
                known.key,
                streamId,
                welcomed.isDone(),
                token,
                purpose.transferId(),
                known.description,
                known.terms)
            .toFrame());
    channel.pipeline().addLast(session.newConnection(streamId));
    if (streamId == Hello.CONTROL) {
      // A receive buffer set after connecting can leave the window at 64 KiB, which slows listings.
      new Buffers(Buffers.of(known.terms, known.terms.kernel()).sendBytes(), 0).applyTo(channel);
      loop.execute(() -> controlIsUp = true);
    }
  }

  void welcomed() {
    welcomed.complete(null);
  }

  void want(int streams) {
    wantedStreams = streams;
    dialStreams();
  }

  private void dialStreams() {
    while (!closed && openStreams < wantedStreams && System.nanoTime() - nextDialNanos >= 0) {
      openStreams++;
      int id = ++lastStreamId;
      track(
          dialAgain(route.join().terms.encrypted()),
          (connected, opening) -> streamConnected(connected.channel(), opening, id),
          cause -> streamEnded(cause, true));
    }
  }

  private Attempt dialAgain(boolean encrypted) {
    Route known = route.join();
    Buffers buffers = Buffers.of(known.terms, known.terms.kernel());
    Opening opening = new Opening(encrypted);
    return new Attempt(
        opening,
        dialling.network.connect(known.remote, CONNECT_TIMEOUT, buffers::applyTo, opening));
  }

  private void streamConnected(Channel channel, Opening opening, int id) {
    long connectedAtNanos = System.nanoTime();
    channel
        .closeFuture()
        .addListener(
            closing ->
                loop.execute(
                    () ->
                        streamEnded(
                            "closed", System.nanoTime() - connectedAtNanos < REDIAL_NANOS)));
    Route known = route.join();
    if (known.terms.encrypted()) {
      secure(channel, opening, id, cause -> Connections.abort(channel));
    } else {
      channel
          .eventLoop()
          .execute(
              () ->
                  ClearJoin.dial(
                      channel, known.key, id, welcomed, () -> session.newConnection(id)));
    }
  }

  private void streamEnded(Object cause, boolean atOnce) {
    openStreams--;
    if (atOnce && openStreams < wantedStreams && !closed) {
      LOG.debug("A stream to {} failed early: {}", host, cause);
      // With others alive it was probably damage in flight, which waiting does not help.
      nextDialNanos = System.nanoTime() + (session.streams().isEmpty() ? REDIAL_NANOS : 0);
    }
  }

  void tick(long nowNanos) {
    dialStreams();
    if (controlIsUp && session.silentNanos() > 2 * Session.SILENCE_NANOS) {
      session.disconnect();
      controlLost(new IOException("it has stopped answering"));
    }
    if (wantedStreams == 0 || !session.streams().isEmpty() || !session.isConnected()) {
      hadStreamsAtNanos = nowNanos;
    } else if (nowNanos - hadStreamsAtNanos > STREAMLESS_NANOS) {
      giveUp(new IOException("it takes no data connections"));
    }
  }

  void controlLost(Throwable cause) {
    controlIsUp = false;
    controlLostAtNanos = System.nanoTime();
    LOG.debug("Lost the control connection to {}: {}", host, cause.toString());
    boolean hopeless =
        welcomed.isDone()
            ? session.unheardNanos() > purpose.patienceNanos() + 3 * Session.SILENCE_NANOS
            : ++lossesBeforeWelcome > MOST_LOSSES_BEFORE_WELCOME
                || session.unheardNanos() > 2 * Session.SILENCE_NANOS;
    if (hopeless) {
      giveUp(cause);
    } else {
      loop.after(session.unheardNanos() < REDIAL_NANOS ? 0 : REDIAL_NANOS, this::redialControl);
    }
  }

  private void redialControl() {
    if (!closed) {
      track(
          dialAgain(true),
          (connected, opening) ->
              secure(connected.channel(), opening, Hello.CONTROL, this::redialFailed),
          this::redialFailed);
    }
  }

  private void redialFailed(Throwable cause) {
    if (DialFailures.isRefusal(cause)
        || System.nanoTime() - controlLostAtNanos > purpose.patienceNanos()) {
      giveUp(cause);
    } else {
      loop.after(REDIAL_NANOS, this::redialControl);
    }
  }

  /** Keeps an attempt, and then its connection, where {@link #close} finds it. */
  private void track(
      Attempt attempt, BiConsumer<Connected, Opening> done, Consumer<Throwable> failed) {
    attempts.add(attempt);
    attempt.outcome.whenComplete(
        (connected, cause) ->
            loop.execute(
                () -> {
                  if (cause != null) {
                    attempts.remove(attempt);
                    failed.accept(cause);
                  } else if (!closed) {
                    connected
                        .channel()
                        .closeFuture()
                        .addListener(gone -> loop.execute(() -> attempts.remove(attempt)));
                    done.accept(connected, attempt.opening);
                  }
                }));
  }

  private void giveUp(Throwable cause) {
    if (!closed) {
      onFailure.accept(DialFailures.explain(site, host, cause));
    }
  }

  void stop() {
    closed = true;
  }

  /** Ends the attempts and the connections that the session never got. */
  void close() {
    for (Attempt attempt : List.copyOf(attempts)) {
      attempt.outcome.cancel(false);
      attempt.outcome.thenAccept(connected -> Connections.abort(connected.channel()));
    }
  }
}
