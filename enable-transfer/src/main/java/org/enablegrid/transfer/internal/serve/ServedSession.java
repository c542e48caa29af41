package org.enablegrid.transfer.internal.serve;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.enablegrid.internal.net.Strangers;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.activity.Activity;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.remote.block.Buffers;
import org.enablegrid.transfer.internal.remote.block.PathRecord;
import org.enablegrid.transfer.internal.remote.block.Tuner;
import org.enablegrid.transfer.internal.wire.Carries;
import org.enablegrid.transfer.internal.wire.DataStream;
import org.enablegrid.transfer.internal.wire.FrameReader;
import org.enablegrid.transfer.internal.wire.Hello;
import org.enablegrid.transfer.internal.wire.Orders;
import org.enablegrid.transfer.internal.wire.PathReport;
import org.enablegrid.transfer.internal.wire.Requests;
import org.enablegrid.transfer.internal.wire.SendQueue;
import org.enablegrid.transfer.internal.wire.Session;
import org.enablegrid.transfer.internal.wire.SessionKey;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.internal.wire.Trials;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listener's end of one session. Built on any thread; then it lives on its loop. */
final class ServedSession implements Session.Events, Tuner.Events {
  /** How long a session waits for a client that has lost its connections. */
  private static final long ABANDONED_NANOS = 60_000_000_000L;

  private static final Logger LOG = LoggerFactory.getLogger(ServedSession.class);

  private final Serving serving;
  private final Sessions sessions;
  private final Hello hello;
  private final Rights rights;
  private final InetAddress local;
  private final InetAddress client;
  private final Loop loop;
  private final Session session;
  private final Activity activity;
  private final FileService files;
  private final OrderService orders;
  private final CarryService carries;
  private final TrialService trials;
  private final Buffers buffers;
  private final SessionMemory.Account heap;
  private final SessionMemory.Account arriving;
  private final PathRecord path = new PathRecord();
  private final long startNanos = System.nanoTime();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private @Nullable Tuner tuner;
  private boolean sharing;
  private boolean ended;

  ServedSession(Serving serving, Sessions sessions, Hello hello, Rights rights, Channel first) {
    this.serving = serving;
    this.sessions = sessions;
    this.hello = hello;
    this.rights = rights;
    this.local = ((InetSocketAddress) first.localAddress()).getAddress();
    this.client = ((InetSocketAddress) first.remoteAddress()).getAddress();
    this.loop = new Loop(first.eventLoop());
    this.buffers = Buffers.of(hello.terms(), serving.kernel());
    LongSupplier memoryBytes = () -> sessions.shares().memoryBytes(client);
    LongSupplier receiveBytes = () -> serving.guards().receiveMemoryBytes(memoryBytes.getAsLong());
    this.session = new Session(loop, new MemoryBudget(receiveBytes), this);
    this.activity = sessions.activities().open(Activity.Protocol.BLOCK, rights.grant(), client);
    Caller caller =
        new Caller(
            rights,
            client,
            hello.transferId(),
            hello.transferDescription(),
            session::isConnected,
            activity);
    this.files = new FileService(session, loop, sessions.open(caller, loop, pace()));
    this.orders = new OrderService(serving, sessions, session, loop, caller);
    this.carries = new CarryService(serving, sessions, session, loop, caller);
    this.trials =
        new TrialService(serving, memoryBytes, session, loop, rights, local, hello.terms());
    this.heap = sessions.heap().open(this::stop);
    this.arriving = sessions.buffers().open(this::stop);
  }

  private ReadPace pace() {
    SendQueue queue = session.sendQueue();
    MemoryBudget sendMemory =
        new MemoryBudget(
            () -> Math.min(sessions.shares().memoryBytes(client), queue.wantedMemoryBytes()));
    return new ReadPace(
        sendMemory, queue::blockBytes, hello.terms().limitBytesPerSecond(), takesClearStreams());
  }

  /** Before any connection joins. */
  void start() {
    loop.onCrash(this::stop);
    sessions.underway().add(this, rights, session::isConnected, this::stop);
    loop.execute(
        () -> {
          session.welcome(serving.kernel());
          session.start();
          if (hello.terms().flow() == Terms.Flow.TO_DIALLER) {
            serving
                .pool()
                .run(loop, this::advisedTerms, this::tune, noAdvice -> tune(hello.terms()));
          }
        });
  }

  /** The server may know a path that the client does not, or one of its aggregate. Blocks. */
  private Terms advisedTerms() {
    Terms terms = hello.terms();
    return terms.knownBytesPerSecond() > 0
        ? terms
        : serving
            .advice()
            .known(local, client, Direction.SEND)
            .map(advice -> PathRecord.advised(terms, advice))
            .orElse(terms);
  }

  private void tune(Terms asked) {
    Terms terms = asked.limitedTo(serving.guards().rate().cap(asked.limitBytesPerSecond()));
    if (!ended) {
      tuner =
          new Tuner(
              session,
              terms,
              serving.kernel(),
              terms.kernel(),
              serving.network().isNative(),
              sessions.shares().crowd(),
              this);
      tuner.start();
    }
  }

  SessionKey key() {
    return hello.key();
  }

  boolean takesClearStreams() {
    return !hello.terms().encrypted();
  }

  /** Safe from any thread. */
  ChannelHandler join(Channel channel, int streamId) {
    Strangers.trust(channel);
    buffers.applyTo(channel);
    return session.newConnection(streamId);
  }

  @Override
  public void frame(FrameReader frame) {
    if (!Orders.dispatch(frame, orders)
        && !Carries.dispatch(frame, carries)
        && !Trials.dispatch(frame, trials)) {
      Requests.dispatch(frame, files);
    }
    countHeap();
  }

  private void countHeap() {
    heap.set(files.heldBytes() + orders.heldBytes() + session.backlogBytes());
  }

  @Override
  public void block(int handle, Block block) {
    if (handle == Trials.CLIENT_NOISE) {
      trials.arrived(block);
    } else {
      files.write(handle, block);
    }
  }

  @Override
  public void lost(int handle, Range range) {
    files.read(handle, range);
  }

  @Override
  public boolean mayBeTraced() {
    return true;
  }

  @Override
  public void streamOpened(DataStream stream) {
    if (tuner != null) {
      tuner.streamOpened(stream);
    }
  }

  @Override
  public void streamsWanted(int streams) {
    session.wantStreams(streams);
  }

  @Override
  public int allowedStreams() {
    return sessions.shares().streams(client);
  }

  @Override
  public void tuned(PathReport report) {
    path.tuned(report);
  }

  @Override
  public void tick(long nowNanos) {
    share(session.isConnected());
    orders.tick();
    files.tick();
    countHeap();
    arriving.set(session.arrivingBytes());
    path.tick(session, nowNanos);
    if (tuner != null) {
      tuner.tick(nowNanos);
    }
    if (session.unheardNanos() > ABANDONED_NANOS) {
      stop(
          new TransferException(
              TransferException.Code.UNREACHABLE, "the client was not heard from for a minute"));
    }
  }

  /** A client that has gone leaves its part of the streams and memory to the others at once. */
  private void share(boolean competing) {
    if (competing && !sharing) {
      sessions.shares().join(client);
    } else if (sharing && !competing) {
      sessions.shares().leave(client);
    }
    sharing = competing;
  }

  /** Safe from any thread. Completes when its files are let go. */
  CompletableFuture<Void> stop(TransferException why) {
    loop.execute(() -> ended(Optional.of(why)));
    return closed;
  }

  @Override
  public void ended(Optional<TransferException> failure) {
    if (ended) {
      return;
    }
    ended = true;
    sessions.remove(this, closed);
    sessions.underway().remove(this);
    heap.close();
    arriving.close();
    orders.close();
    share(false);
    CompletableFuture.allOf(
            session.close(failure), files.closeAll(), carries.close(), trials.close())
        .whenComplete((done, thrown) -> closed.complete(null));
    Direction direction =
        hello.terms().flow() == Terms.Flow.TO_DIALLER ? Direction.SEND : Direction.RECEIVE;
    path.observation(local, client, direction)
        .filter(seen -> !trials.hasRun())
        .ifPresent(seen -> serving.pool().execute(() -> serving.advice().report(seen)));
    if (!activity.end(failure)) {
      LOG.info(
          "{} with the token of {}: a session of {} ms that opened no file{}",
          client.getHostAddress(),
          rights.label(),
          (System.nanoTime() - startNanos) / 1_000_000,
          failure.map(why -> "; " + why.getMessage()).orElse(""));
    }
  }
}
