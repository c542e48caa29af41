package org.enablegrid.transfer.internal.wire;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.jspecify.annotations.Nullable;

/** The one queue from which a session's streams pull blocks, each as fast as it can send them. */
public final class SendQueue {
  private static final int FIRST_BLOCK_BYTES = (16 << 10) - Block.HEADROOM_BYTES;

  /** Read ahead of the streams, to ride out a slow read. */
  private static final int BLOCKS_AHEAD = 8;

  private static final long LEAST_AHEAD_BYTES = 4 << 20;

  private final Loop loop;
  private final ArrayDeque<DataStream.Outgoing> blocks = new ArrayDeque<>();
  private final Set<DataStream> ready = new LinkedHashSet<>();
  private volatile int blockBytes = FIRST_BLOCK_BYTES;
  private volatile int streamCount;
  private @Nullable SessionTrace trace;
  private long firstFlightGapNanos;
  private long nextFirstFlightNanos = System.nanoTime();
  private boolean dispatching;
  private boolean closed;
  private long sentBytes;
  private long starvedNanos;
  private long starvedSinceNanos = System.nanoTime();
  private boolean starved = true;

  SendQueue(Loop loop) {
    this.loop = loop;
  }

  /** The size in which the source should cut blocks. */
  public int blockBytes() {
    return blockBytes;
  }

  public void setBlockBytes(int bytes) {
    blockBytes = bytes;
  }

  /** Keeps the first blocks of different streams this far apart. */
  public void spaceFirstFlights(long gapNanos) {
    firstFlightGapNanos = gapNanos;
  }

  /** The memory that the source needs to keep the streams fed. Safe from any thread. */
  public long wantedMemoryBytes() {
    return 2L * blockBytes * streamCount
        + Math.max(LEAST_AHEAD_BYTES, (long) blockBytes * BLOCKS_AHEAD);
  }

  /** Bytes of blocks given to streams so far, those sent twice included. */
  public long sentBytes() {
    return sentBytes;
  }

  /** The total time for which a stream could have taken a block, and there was none. */
  public long starvedNanos(long nowNanos) {
    return starvedNanos + (starved ? nowNanos - starvedSinceNanos : 0);
  }

  boolean isStarved() {
    return starved && blocks.isEmpty();
  }

  void traceWith(SessionTrace next) {
    trace = next;
  }

  void setStreamCount(int count) {
    streamCount = count;
  }

  void add(int handle, Block block) {
    if (closed) {
      block.release();
      return;
    }
    blocks.add(DataStream.Outgoing.of(handle, block));
    // After the loop's other tasks, so that small files that come together travel together.
    if (!dispatching) {
      dispatching = true;
      loop.execute(this::dispatch);
    }
  }

  /** The stream is new, or has flushed a batch. */
  void offer(DataStream stream) {
    if (wantsMore(stream)) {
      ready.add(stream);
      dispatch();
    }
  }

  void forget(DataStream stream) {
    ready.remove(stream);
  }

  private boolean wantsMore(DataStream stream) {
    return stream.takesBlocks() && stream.unflushedBytes() < blockBytes;
  }

  private void dispatch() {
    dispatching = false;
    while (!blocks.isEmpty() && !ready.isEmpty()) {
      DataStream stream = ready.iterator().next();
      ready.remove(stream);
      if (stream.takesBlocks() && !awaitsFirstTurn(stream)) {
        List<DataStream.Outgoing> batch = nextBatch();
        if (trace != null) {
          trace.sent(stream.id(), batch);
        }
        stream.write(batch, loop, () -> offer(stream));
        if (wantsMore(stream)) {
          ready.add(stream);
        }
      }
    }
    long nowNanos = System.nanoTime();
    starvedNanos = starvedNanos(nowNanos);
    starvedSinceNanos = nowNanos;
    starved = blocks.isEmpty() && !ready.isEmpty();
  }

  private boolean awaitsFirstTurn(DataStream stream) {
    if (firstFlightGapNanos == 0 || !stream.markBegun()) {
      return false;
    }
    long nowNanos = System.nanoTime();
    long waitNanos = Math.max(0, nextFirstFlightNanos - nowNanos);
    nextFirstFlightNanos = nowNanos + waitNanos + firstFlightGapNanos;
    if (waitNanos > 0) {
      loop.after(waitNanos, () -> offer(stream));
    }
    return waitNanos > 0;
  }

  private List<DataStream.Outgoing> nextBatch() {
    List<DataStream.Outgoing> batch = new ArrayList<>();
    for (long end = sentBytes + blockBytes; sentBytes < end && !blocks.isEmpty(); ) {
      DataStream.Outgoing next = blocks.remove();
      batch.add(next);
      sentBytes += next.header().dataBytes();
    }
    return batch;
  }

  void close() {
    closed = true;
    discard();
  }

  /** Drops the blocks that no stream has taken, and tells nobody. */
  public void discard() {
    blocks.forEach(outgoing -> outgoing.block().release());
    blocks.clear();
  }
}
