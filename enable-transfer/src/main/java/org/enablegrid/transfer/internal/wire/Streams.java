package org.enablegrid.transfer.internal.wire;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A session's data streams. When one ends, each side tells the other how many of its blocks it
 * received, so that the sender knows exactly which are lost.
 */
final class Streams {
  /** Retiring streams overlap their successors. */
  private static final int MAX_OPEN = 2 * TransferRequest.MAX_STREAMS;

  private static final long STALL_NANOS = 3_000_000_000L;
  private static final int MOST_STALL_DOUBLINGS = 4;
  private static final Logger LOG = LoggerFactory.getLogger(Streams.class);

  private final Loop loop;
  private final ControlChannel control;
  private final SendQueue queue;
  private final MemoryBudget memory;
  private final Session.Events events;
  private final Map<Integer, DataStream> byId = new LinkedHashMap<>();
  private volatile boolean paused;
  private volatile @Nullable SessionTrace trace;
  private long receivedBytes;
  private int stallDoublings;
  private boolean closed;

  Streams(
      Loop loop,
      ControlChannel control,
      SendQueue queue,
      MemoryBudget memory,
      Session.Events events) {
    this.loop = loop;
    this.control = control;
    this.queue = queue;
    this.memory = memory;
    this.events = events;
  }

  /** A handler that makes its connection a stream. Safe from any thread. */
  ChannelHandler newConnection(int id) {
    return new Connection(id).decoder;
  }

  void traceWith(SessionTrace next) {
    trace = next;
  }

  Collection<DataStream> all() {
    return byId.values();
  }

  List<DataStream> working() {
    List<DataStream> working = new ArrayList<>(byId.values());
    working.removeIf(stream -> !stream.isWorking());
    return working;
  }

  long receivedBytes() {
    return receivedBytes;
  }

  Status status(int allowedStreams) {
    List<Status.Received> received = new ArrayList<>();
    byId.values().forEach(stream -> received.add(stream.received()));
    boolean wasPaused = paused || !memory.hasRoom();
    paused = false;
    return new Status(control.receivedFrames(), wasPaused, allowedStreams, received);
  }

  void acknowledge(Status status) {
    for (Status.Received received : status.streams()) {
      DataStream stream = byId.get(received.streamId());
      if (stream != null) {
        stream.acknowledge(received.blocks(), received.bytes());
        if (stream.catchUp()) {
          queue.offer(stream);
        }
      }
    }
    long nowNanos = System.nanoTime();
    // On a path so slow that healthy streams look stalled, each verdict makes the next less likely.
    long stallNanos = STALL_NANOS << Math.min(stallDoublings, MOST_STALL_DOUBLINGS);
    boolean stalled = false;
    for (DataStream stream : byId.values()) {
      if (status.paused()) {
        stream.excuse(nowNanos);
      } else if (stream.stalledNanos(nowNanos) > stallNanos && !stream.hasEnded()) {
        LOG.debug("Stream {} has stalled; its blocks go to others", stream.id());
        stalled = true;
        end(stream);
      }
    }
    stallDoublings += stalled ? 1 : 0;
  }

  /** The peer closes these, after which it cannot take them for failures to make up for. */
  void endDrained() {
    for (DataStream stream : byId.values()) {
      if (stream.isDrained() && stream.markEnded()) {
        announceEnd(stream.id(), stream.received().blocks(), false);
      }
    }
  }

  private void add(DataStream stream) {
    if (closed || byId.size() >= MAX_OPEN || byId.putIfAbsent(stream.id(), stream) != null) {
      stream.markEnded();
      Connections.abort(stream.channel());
      return;
    }
    queue.setStreamCount(byId.size());
    events.streamOpened(stream);
    queue.offer(stream);
  }

  private void end(DataStream stream) {
    Connections.abort(stream.channel());
    if (stream.markEnded()) {
      announceEnd(stream.id(), stream.received().blocks(), false);
    }
  }

  private void announceEnd(int streamId, long receivedBlocks, boolean isReply) {
    control.send(
        new FrameWriter(FrameType.STREAM_ENDED)
            .number(streamId)
            .number(receivedBlocks)
            .flag(isReply)
            .toFrame());
  }

  void endedByPeer(FrameReader frame) {
    int id = frame.smallNumber();
    long peerReceivedBlocks = frame.number();
    boolean isReply = frame.flag();
    DataStream stream = byId.remove(id);
    if (stream == null) {
      if (!isReply) {
        announceEnd(id, 0, true);
      }
      return;
    }
    Connections.abort(stream.channel());
    queue.forget(stream);
    queue.setStreamCount(byId.size());
    if (stream.markEnded()) {
      announceEnd(id, stream.received().blocks(), true);
    }
    stream.acknowledge(peerReceivedBlocks, 0);
    reissue(stream);
  }

  /** When there is nothing else to send, idle streams repeat the blocks of those that are late. */
  void reissueStragglers(long lateNanos) {
    if (queue.isStarved() && byId.values().stream().anyMatch(DataStream::isIdle)) {
      long sentBeforeNanos = System.nanoTime() - lateNanos;
      byId.values().stream()
          .filter(stream -> stream.isLate(sentBeforeNanos))
          .toList()
          .forEach(this::reissue);
    }
  }

  private void reissue(DataStream stream) {
    stream.overtake().forEach(header -> events.lost(header.handle(), header.range()));
  }

  private void arrived(DataStream stream, List<BlockDecoder.Arrival> arrivals) {
    for (BlockDecoder.Arrival arrival : arrivals) {
      BlockHeader header = arrival.header();
      Block block = arrival.block();
      // Once we have told the peer our count, it sends all later blocks again.
      if (stream.hasEnded()) {
        Optional.ofNullable(block).ifPresent(Block::release);
        continue;
      }
      stream.blockReceived();
      if (block == null) {
        control.send(
            new FrameWriter(FrameType.BLOCK_DAMAGED)
                .number(header.handle())
                .range(header.range())
                .toFrame());
      } else {
        receivedBytes += header.dataBytes();
        SessionTrace traced = trace;
        events.block(header.handle(), traced == null ? block : traced.verified(header, block));
      }
    }
  }

  void close() {
    closed = true;
    for (DataStream stream : byId.values()) {
      stream.markEnded();
      Connections.abort(stream.channel());
    }
  }

  /** Posts what happens on a stream's own event loop to the session's. */
  private final class Connection implements BlockDecoder.Events {
    private final int id;
    private final BlockDecoder decoder = new BlockDecoder(memory, this);
    private @Nullable DataStream stream;

    Connection(int id) {
      this.id = id;
    }

    @Override
    public void opened(Channel channel) {
      DataStream opened = new DataStream(id, channel, decoder);
      stream = opened;
      loop.execute(() -> add(opened));
    }

    @Override
    public void arrived(List<BlockDecoder.Arrival> arrivals) {
      DataStream from = requireNonNull(stream);
      loop.execute(() -> Streams.this.arrived(from, arrivals));
    }

    @Override
    public void blockBegan(BlockHeader header) {
      SessionTrace traced = trace;
      if (traced != null) {
        traced.began(header);
      }
    }

    @Override
    public void paused() {
      paused = true;
    }

    @Override
    public void closed() {
      DataStream closing = requireNonNull(stream);
      loop.execute(() -> end(closing));
    }
  }
}
