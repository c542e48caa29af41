package org.enablegrid.transfer.internal.wire;

import io.netty.channel.ChannelHandler;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * One control connection and any number of data streams between two hosts, the same at both ends.
 * It outlives its connections: frames arrive in order and once, and each block arrives or is
 * reported lost to its sender. Lives on the loop, except where a method says otherwise.
 */
public final class Session {
  /** A peer that has been silent for this long counts as disconnected. */
  public static final long SILENCE_NANOS = 5_000_000_000L;

  private static final long TICK_NANOS = 25_000_000;
  private static final long HEARTBEAT_NANOS = 1_000_000_000;

  /** Called on the loop, and never after the session has ended. */
  public interface Events {
    /** A request or a reply. */
    void frame(FrameReader frame);

    /** The receiver owns the block. */
    void block(int handle, Block block);

    /** A block that we sent did not arrive. */
    void lost(int handle, Range range);

    /** Before the stream carries anything. */
    void streamOpened(DataStream stream);

    void tuned(PathReport report);

    /** Forty times a second. */
    void tick(long nowNanos);

    /** This session's share of the streams that this end will bear. */
    int allowedStreams();

    /** The peer has ended the session, or broken the protocol. */
    void ended(Optional<TransferException> failure);

    /** Whether the peer may ask for this end's events. Only a dialler may. */
    default boolean mayBeTraced() {
      return false;
    }

    default void welcomed(KernelLimits peer) {}

    default void streamsWanted(int streams) {}

    /** The control connection is lost. The dialler opens another. */
    default void disconnected(Throwable cause) {}
  }

  private final Loop loop;
  private final Events events;
  private final ControlChannel control;
  private final SendQueue queue;
  private final Streams streams;
  private Status peerStatus = new Status(0, false, TransferRequest.MAX_STREAMS, List.of());
  private byte[] lastStatus = new byte[0];
  private long statusSentAtNanos;
  private @Nullable SessionTrace trace;
  private boolean onDemand;
  private boolean closed;

  /**
   * @param receiveMemory bounds the blocks that have arrived and are not yet released
   */
  public Session(Loop loop, MemoryBudget receiveMemory, Events events) {
    this.loop = loop;
    this.events = events;
    this.control = new ControlChannel(loop, new ControlEvents());
    this.queue = new SendQueue(loop);
    this.streams = new Streams(loop, control, queue, receiveMemory, events);
  }

  /** Sets the next tick. Safe from any thread. */
  public void start() {
    loop.after(TICK_NANOS, this::tick);
  }

  /** The handler for a connection whose hello or join is done. Safe from any thread. */
  public ChannelHandler newConnection(int streamId) {
    return streamId == Hello.CONTROL ? control.newConnection() : streams.newConnection(streamId);
  }

  /** Safe from any thread. */
  public boolean isConnected() {
    return control.isConnected() && control.silentNanos() < SILENCE_NANOS;
  }

  public long silentNanos() {
    return control.silentNanos();
  }

  /** As {@link #silentNanos}, but a new connection that brings nothing does not end it. */
  public long unheardNanos() {
    return control.unheardNanos();
  }

  /** The frames sent that the peer has yet to acknowledge. */
  public long backlogBytes() {
    return control.unacknowledgedBytes();
  }

  public void disconnect() {
    control.disconnect();
  }

  public void send(byte[] frame) {
    control.send(frame);
  }

  /** Takes ownership of the block. */
  public void send(int handle, Block block) {
    queue.add(handle, block);
  }

  public void welcome(KernelLimits kernel) {
    send(new FrameWriter(FrameType.WELCOME).kernel(kernel).toFrame());
  }

  /** Asks the dialler to keep this many streams open. */
  public void wantStreams(int count) {
    send(new FrameWriter(FrameType.WANT_STREAMS).number(count).toFrame());
  }

  public void report(PathReport report) {
    send(report.toFrame());
    if (trace != null) {
      trace.sending.tuned(report);
    }
  }

  /** The cap on all streams together, for a trace to show; 0 for none. */
  public void notePacing(long bytesPerSecond) {
    if (trace != null) {
      trace.sending.paced(bytesPerSecond);
    }
  }

  /** At the dialler: has both ends join a trace, unless they have. */
  public void trace(Tracer tracer, String peerName) {
    if (trace == null || !trace.tracer.equals(tracer)) {
      traceWith(SessionTrace.ask(loop, control, tracer, peerName));
    }
  }

  private void traceWith(SessionTrace next) {
    trace = next;
    queue.traceWith(next);
    streams.traceWith(next);
  }

  /** Blocks flow only as a reader asks for them, so pauses say nothing of the path or the disk. */
  public void markOnDemand() {
    onDemand = true;
  }

  public boolean isOnDemand() {
    return onDemand;
  }

  public SendQueue sendQueue() {
    return queue;
  }

  /** The streams that take blocks, oldest first. */
  public List<DataStream> streams() {
    return streams.working();
  }

  /** Once the queue is empty, sends again on idle streams what has been in flight for this long. */
  public void reissueStragglers(long lateNanos) {
    if (isConnected() && !isPeerPaused()) {
      streams.reissueStragglers(lateNanos);
    }
  }

  public long receivedBytes() {
    return streams.receivedBytes();
  }

  /** The memory of blocks that have begun to arrive, and are not yet whole. */
  public long arrivingBytes() {
    long bytes = 0;
    for (DataStream stream : streams.all()) {
      bytes += stream.arrivingBytes();
    }
    return bytes;
  }

  /** Whether the peer's disk has lately held its reading back. */
  public boolean isPeerPaused() {
    return peerStatus.paused();
  }

  /** The most streams that both ends will bear. */
  public int allowedStreams() {
    return Math.max(1, Math.min(peerStatus.allowedStreams(), events.allowedStreams()));
  }

  private void tick() {
    if (closed) {
      return;
    }
    start();
    long nowNanos = System.nanoTime();
    byte[] status = streams.status(events.allowedStreams()).toFrame();
    if (!Arrays.equals(status, lastStatus) || nowNanos - statusSentAtNanos >= HEARTBEAT_NANOS) {
      control.sendOnce(status);
      lastStatus = status;
      statusSentAtNanos = nowNanos;
    }
    streams.endDrained();
    events.tick(nowNanos);
    if (trace != null) {
      trace.tick(streams.all(), queue.sentBytes() > 0);
    }
  }

  /** Ends the session, telling the peer why if that is a failure. Completes on any thread. */
  public CompletableFuture<Void> close(Optional<TransferException> failure) {
    closed = true;
    queue.close();
    if (trace != null) {
      trace.close();
    }
    FrameWriter last =
        failure
            .map(why -> new FrameWriter(FrameType.REFUSED).failure(why))
            .orElseGet(() -> new FrameWriter(FrameType.GOODBYE));
    CompletableFuture<Void> disconnected = control.close(last.toFrame());
    streams.close();
    return disconnected;
  }

  private final class ControlEvents implements ControlChannel.Events {
    @Override
    public void frame(FrameReader frame) {
      switch (frame.type()) {
        case FrameType.STATUS -> {
          peerStatus = Status.read(frame);
          control.acknowledge(peerStatus.frames());
          streams.acknowledge(peerStatus);
        }
        case FrameType.REFUSED -> events.ended(Optional.of(frame.failure()));
        case FrameType.GOODBYE -> events.ended(Optional.empty());
        case FrameType.WELCOME -> events.welcomed(frame.kernel());
        case FrameType.STREAM_ENDED -> streams.endedByPeer(frame);
        case FrameType.BLOCK_DAMAGED -> events.lost(frame.smallNumber(), frame.range());
        case FrameType.WANT_STREAMS ->
            events.streamsWanted(frame.number(TransferRequest.MAX_STREAMS));
        case FrameType.TUNED -> events.tuned(PathReport.read(frame));
        case FrameType.TRACE -> {
          if (trace == null && events.mayBeTraced()) {
            traceWith(SessionTrace.join(loop, control, frame));
          }
        }
        case FrameType.EVENTS, FrameType.CLOCK, FrameType.FOLLOW -> {
          if (trace != null) {
            trace.frame(frame);
          }
        }
        default -> {
          if (frame.type() >= FrameType.FIRST_APPLICATION) {
            events.frame(frame);
          }
        }
      }
    }

    @Override
    public void disconnected(Throwable cause) {
      events.disconnected(cause);
    }

    @Override
    public void violated(MalformedFrameException violation) {
      events.ended(Optional.of(violation.toFailure()));
    }
  }
}
