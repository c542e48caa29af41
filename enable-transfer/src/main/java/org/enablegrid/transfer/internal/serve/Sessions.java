package org.enablegrid.transfer.internal.serve;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Consumer;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.Listener;
import org.enablegrid.internal.net.Strangers;
import org.enablegrid.internal.net.TokenException;
import org.enablegrid.transfer.internal.activity.Activities;
import org.enablegrid.transfer.internal.activity.Activity;
import org.enablegrid.transfer.internal.activity.AuditLog;
import org.enablegrid.transfer.internal.activity.CountedFiles;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.local.Disk;
import org.enablegrid.transfer.internal.local.LocalEndpoint;
import org.enablegrid.transfer.internal.local.Owners;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.relay.FedSink;
import org.enablegrid.transfer.internal.relay.Feeds;
import org.enablegrid.transfer.internal.remote.block.Shares;
import org.enablegrid.transfer.internal.wire.ClearJoin;
import org.enablegrid.transfer.internal.wire.Connections;
import org.enablegrid.transfer.internal.wire.Hello;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Admits connections to a server's sessions, and begins a session for a valid token. Thread-safe.
 */
public final class Sessions implements AutoCloseable {
  private static final int MAX_SESSIONS = 1024;
  private static final long JOIN_SECONDS = 30;
  private static final long CLOSE_SECONDS = 10;
  private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);

  private final Serving serving;
  private final Map<String, ServedSession> byId = new ConcurrentHashMap<>();

  /** Also those that have ended, until their files are let go. */
  private final Set<ServedSession> holdingFiles = ConcurrentHashMap.newKeySet();

  private final Shares shares = Shares.ofServer();
  private final SessionMemory heap = SessionMemory.ofHeap();
  private final SessionMemory buffers = SessionMemory.ofBuffers();
  private final Owners owners = new Owners();
  private final SecureRandom random = new SecureRandom();
  private final Feeds feeds = new Feeds();
  private final Underway underway = new Underway();
  private final Outbound outbound;
  private final Jobs jobs;
  private final Activities activities;
  private volatile boolean closed;

  public Sessions(Serving serving, Activities activities) {
    this.activities = activities;
    this.serving = serving;
    this.outbound = new Outbound(serving);
    this.jobs = new Jobs(serving, this);
  }

  public void register(Listener listener) {
    listener.onBlockProtocol(channel -> awaitJoin(channel, new HelloReader()));
    listener.onClearStream(this::challenge);
    serving.guards().register(listener);
    serving.tokens().revocations().afterEachLook(underway::stopRevoked);
  }

  public AuditLog audit() {
    return serving.guards().audit();
  }

  /** Takes no new work, and returns whether what is under way has ended within the limit. */
  public boolean drain(Duration limit) throws InterruptedException {
    synchronized (this) {
      closed = true;
    }
    return underway.awaitNone(limit);
  }

  /** Passes unless the server drains or has closed. */
  void checkOpen() throws TransferException {
    if (closed) {
      throw stopping();
    }
  }

  Underway underway() {
    return underway;
  }

  Shares shares() {
    return shares;
  }

  SessionMemory heap() {
    return heap;
  }

  SessionMemory buffers() {
    return buffers;
  }

  Feeds feeds() {
    return feeds;
  }

  Outbound outbound() {
    return outbound;
  }

  Activities activities() {
    return activities;
  }

  Jobs jobs() {
    return jobs;
  }

  /**
   * Admits a request that needs no session. The caller closes the result.
   *
   * @param description names the request to a transfer that it keeps out
   * @param stop ends the request early, on its loop
   */
  public Visit visit(
      Grant grant, Channel channel, Loop loop, String description, Consumer<TransferException> stop)
      throws TransferException {
    checkOpen();
    InetAddress address = ((InetSocketAddress) channel.remoteAddress()).getAddress();
    Rights rights = Rights.of(serving, Activity.Protocol.WEBDAV, address, grant);
    Strangers.trust(channel);
    String id = Long.toHexString(random.nextLong());
    Activity activity = activities.open(Activity.Protocol.WEBDAV, grant, address);
    Caller caller = new Caller(rights, address, id, description, channel::isActive, activity);
    Visit visit = new Visit(serving, this, caller, channel, loop);
    underway.add(visit, rights, () -> true, why -> loop.execute(() -> stop.accept(why)));
    return visit;
  }

  /** Whether a regular file lies at the path, and the grant may read it. */
  public CompletableFuture<Boolean> hasReadableFile(Grant grant, FilePath path, Loop loop) {
    Storage storage = requireNonNull(serving.storage());
    return serving
        .pool()
        .submit(
            loop,
            () ->
                grant.allows(Grant.Verb.READ, path.toBytes())
                    && storage
                        .stat(path)
                        .filter(found -> found.kind() == FileInfo.Kind.FILE)
                        .isPresent());
  }

  /** The server's files, as far as the caller may use them. */
  Endpoint open(Caller caller, Loop loop, ReadPace pace) {
    Disk disk =
        new Disk(
            requireNonNull(serving.storage()),
            loop,
            serving.pool(),
            serving.network().allocator(),
            serving.guards().oversight(caller.rights().trail()));
    Endpoint files =
        new SiteFiles(
            serving,
            loop,
            caller.rights(),
            new LocalEndpoint(disk, pace, owners, caller.writer()),
            new FedSink(loop, feeds, caller.id(), outbound::newDialling));
    return new CountedFiles(files, caller.activity());
  }

  void remove(ServedSession session, CompletableFuture<Void> filesLetGo) {
    filesLetGo.thenRun(() -> holdingFiles.remove(session));
    byId.remove(session.key().id(), session);
  }

  private void challenge(Channel channel) {
    awaitJoin(
        channel,
        ClearJoin.accept(
            channel,
            random,
            (id, streamId, proven) ->
                Optional.ofNullable(byId.get(id))
                    .filter(
                        session ->
                            streamId > Hello.CONTROL
                                && session.takesClearStreams()
                                && proven.test(session.key()))
                    .map(session -> session.join(channel, streamId))));
  }

  /** The handler leaves the pipeline when its connection has joined. */
  private static void awaitJoin(Channel channel, ChannelHandler opening) {
    channel.pipeline().addLast(opening);
    ScheduledFuture<?> limit =
        channel
            .eventLoop()
            .schedule(
                () -> {
                  if (channel.pipeline().context(opening) != null) {
                    Connections.abort(channel);
                  }
                },
                JOIN_SECONDS,
                SECONDS);
    channel.closeFuture().addListener(done -> limit.cancel(false));
  }

  private synchronized ServedSession sessionFor(Hello hello, Channel channel)
      throws TransferException {
    ServedSession known = byId.get(hello.key().id());
    if (known != null && known.key().matches(hello.key())) {
      return known;
    }
    if (known != null || hello.rejoining()) {
      throw new TransferException(
          TransferException.Code.UNREACHABLE, "the server no longer knows this session");
    }
    Rights rights = admit(hello, ((InetSocketAddress) channel.remoteAddress()).getAddress());
    if (serving.storage() == null) {
      throw new TransferException(
          TransferException.Code.INCOMPATIBLE,
          "the server gives advice only; start it with a root to serve files");
    }
    if (closed || byId.size() >= MAX_SESSIONS) {
      throw closed
          ? stopping()
          : new TransferException(
              TransferException.Code.UNREACHABLE, "the server is full; try again later");
    }
    ServedSession session = new ServedSession(serving, this, hello, rights, channel);
    byId.put(hello.key().id(), session);
    holdingFiles.add(session);
    session.start();
    return session;
  }

  private Rights admit(Hello hello, InetAddress peer) throws TransferException {
    try {
      Rights rights =
          Rights.of(serving, Activity.Protocol.BLOCK, peer, serving.tokens().verify(hello.token()));
      rights.checkEncrypted(hello.terms().encrypted());
      return rights;
    } catch (TokenException e) {
      TransferException why =
          new TransferException(TransferException.Code.UNAUTHENTICATED, Failures.describe(e));
      if (hello.streamId() == Hello.CONTROL) {
        audit().turnedAway(Activity.Protocol.BLOCK.word(), peer, e.grant(), why);
      }
      throw why;
    }
  }

  private static TransferException stopping() {
    return new TransferException(
        TransferException.Code.UNREACHABLE, "the server is stopping; try again when it is back");
  }

  /** Ends every session, and waits until their journals are written. */
  @Override
  public void close() {
    List<CompletableFuture<Void>> ends = new ArrayList<>();
    synchronized (this) {
      closed = true;
      holdingFiles.forEach(session -> ends.add(session.stop(stopping())));
    }
    await(ends);
    // Only now, so that their clients hear that the server stops, and not that they were cancelled.
    await(jobs.close());
    outbound.close();
  }

  private static void await(List<CompletableFuture<Void>> ends) {
    CompletableFuture.allOf(ends.toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, CLOSE_SECONDS, SECONDS)
        .join();
  }

  private final class HelloReader extends ByteToMessageDecoder {
    private boolean refused;

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> out) {
      if (refused) {
        input.skipBytes(input.readableBytes());
        return;
      }
      Hello hello = null;
      try {
        hello = Hello.read(input);
        if (hello != null) {
          ChannelHandler joined =
              sessionFor(hello, context.channel()).join(context.channel(), hello.streamId());
          context.pipeline().addLast(joined).remove(this);
        }
      } catch (TransferException why) {
        refused = true;
        refuse(context.channel(), hello, why);
      }
    }

    /** The client closes when it has read why; closing first could reset that away. */
    private void refuse(Channel channel, @Nullable Hello hello, TransferException why) {
      if (hello == null || hello.streamId() == Hello.CONTROL) {
        LOG.debug("Refused {}: {}", channel.remoteAddress(), why.getMessage());
        channel.writeAndFlush(Hello.refusal(why));
      } else {
        Connections.abort(channel);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      LOG.debug("No hello from {}: {}", context.channel().remoteAddress(), cause.toString());
      refused = true;
      Connections.abort(context.channel());
    }
  }
}
