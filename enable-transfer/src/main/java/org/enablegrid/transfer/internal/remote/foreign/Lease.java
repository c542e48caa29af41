package org.enablegrid.transfer.internal.remote.foreign;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * One range on one connection. It makes blocks on the connection's thread, and hands them to its
 * file on the loop. Its end may be brought forward while it runs.
 */
final class Lease implements RangeReader.Receiver {
  private static final int LARGEST_BLOCK_BYTES = 256 << 10;
  private static final long SMALLEST_TAIL_BYTES = 64 << 10;
  private static final long SHORTEST_STALL_NANOS = 3_000_000_000L;
  private static final int ROUND_TRIPS_PER_STALL = 12;

  /** What another connection needs to ask, and to come up to speed. */
  private static final int ROUND_TRIPS_PER_HANDOVER = 3;

  private static final long SHORTEST_HANDOVER_NANOS = 100_000_000;

  /** The rate is that of the last one or two of these, for a stream may slow down at any time. */
  private static final long RATE_PERIOD_NANOS = 500_000_000;

  private record Mark(long atNanos, long position) {}

  final RangedFile file;
  final boolean digestOnly;
  private final RangedSource source;
  private final Loop loop;
  private final MemoryBudget memory;
  private final Range asked;
  private final int blockBytes;
  private RangeReader.@Nullable Fetch fetch;
  private @Nullable ByteBuf filling;
  private long position;
  private long end;
  private Mark earlier = new Mark(0, 0);
  private Mark later = earlier;
  private long heardAtNanos = System.nanoTime();
  private boolean paused;

  private boolean fetchEnded;
  private boolean stopped;

  Lease(RangedSource source, RangedFile file, Range asked, boolean digestOnly) {
    ReadPace pace = source.remote.pace();
    this.source = source;
    this.file = file;
    this.loop = source.remote.loop();
    this.memory = pace.memory();
    this.asked = asked;
    this.digestOnly = digestOnly;
    this.blockBytes =
        source.blockBytes(Math.min(LARGEST_BLOCK_BYTES, pace.blockBytes().getAsInt()));
    this.position = asked.offset();
    this.end = asked.end();
  }

  void start(RangeReader reader) {
    fetch = reader.fetch(asked, this);
  }

  @Override
  public synchronized boolean bytes(ByteBuf bytes) {
    heardAtNanos = System.nanoTime();
    if (isBarren()) {
      restartRate();
    } else if (heardAtNanos - later.atNanos > RATE_PERIOD_NANOS) {
      earlier = later;
      later = new Mark(heardAtNanos, position);
    }
    int index = bytes.readerIndex();
    while (!stopped && position < end && index < bytes.writerIndex()) {
      ByteBuf block =
          filling != null
              ? filling
              : Block.allocate(
                  source.remote.network().allocator(), (int) Math.min(blockBytes, end - position));
      filling = block;
      int count =
          (int)
              Math.min(
                  end - position,
                  Math.min(blockBytes - block.readableBytes(), bytes.writerIndex() - index));
      block.writeBytes(bytes, index, count);
      index += count;
      position += count;
      source.tuner.moved(count);
      // The range's last block waits for ended(), lest its reader close a connection that is sound.
      if (position == end && end < asked.end()) {
        flush();
        loop.execute(() -> file.end(this));
      } else if (position < end && block.readableBytes() == blockBytes) {
        pauseIfDue(flush());
      }
    }
    return !paused;
  }

  private void restartRate() {
    earlier = new Mark(heardAtNanos, position);
    later = earlier;
  }

  /** Returns how long the rate limit wants a pause. */
  private long flush() {
    ByteBuf data = filling;
    if (data == null) {
      return 0;
    }
    filling = null;
    Range range = Range.between(position - data.readableBytes(), position);
    memory.take(range.length());
    Block block = new Block(range, Crc32c.of(data.nioBuffer()), data, memory);
    loop.execute(() -> file.arrived(block, digestOnly));
    return source.spend(range.length());
  }

  private void pauseIfDue(long waitNanos) {
    if (!paused && (waitNanos > 0 || !memory.hasRoom())) {
      paused = true;

      whenAllowed(waitNanos, this::resume);
    }
  }

  private void whenAllowed(long waitNanos, Runnable task) {
    source.tuner.heldBack();
    loop.after(Math.max(0, waitNanos), () -> memory.whenRoom(() -> loop.execute(task)));
  }

  private void resume() {
    synchronized (this) {
      paused = false;
      heardAtNanos = System.nanoTime();
      restartRate();
      if (stopped || fetchEnded) {
        return;
      }
    }
    requireNonNull(fetch).resume();
  }

  /** The lease lasts while a pause is due, or small files would know no bounds. */
  @Override
  public synchronized void ended() {
    if (position < end) {
      failed(
          new TransferException(
              TransferException.Code.UNREACHABLE,
              source.remote
                  + " ended its reply at byte "
                  + position
                  + ", before byte "
                  + end
                  + "; try again"));
      return;
    }
    fetchEnded = true;
    long waitNanos = flush();
    if (waitNanos > 0 || !memory.hasRoom()) {
      whenAllowed(waitNanos, () -> file.end(this));
    } else {
      loop.execute(() -> file.end(this));
    }
  }

  @Override
  public synchronized void failed(TransferException failure) {
    fetchEnded = true;
    // The last block of a fetch that failed at its very end is not to be trusted.
    if (position == asked.end() || failure.code() != TransferException.Code.UNREACHABLE) {
      dropPartialBlock();
    }
    flush();
    loop.execute(() -> file.failed(this, failure));
  }

  private void dropPartialBlock() {
    if (filling != null) {
      position -= filling.readableBytes();
      filling.release();
      filling = null;
    }
  }

  @Override
  public void cannotSeek() {
    loop.execute(file::cannotSeek);
  }

  /** On the loop. Returns what it will now never bring. */
  Range stop() {
    Range rest;
    boolean running;
    synchronized (this) {
      stopped = true;
      dropPartialBlock();
      rest = Range.between(position, end);
      running = !fetchEnded;
    }
    if (running) {
      requireNonNull(fetch).cancel();
    }
    return rest;
  }

  synchronized boolean isBarren() {
    return position == asked.offset();
  }

  /** 0 if unknown. */
  synchronized double bytesPerNano(long nowNanos) {
    return isBarren()
        ? 0
        : Math.max(0, position - earlier.position)
            / (double) Math.max(1, nowNanos - earlier.atNanos);
  }

  /** How long it still needs; 0 if no other connection could do better. */
  synchronized double nanosLeft(long nowNanos, long rttNanos) {
    if (paused || fetchEnded || position == end) {
      return 0;
    }
    if (isStalled(nowNanos, rttNanos)) {
      return Double.MAX_VALUE;
    }
    return tailBytes(nowNanos, rttNanos) < SMALLEST_TAIL_BYTES
        ? 0
        : (double) (end - position) / bytesPerNano(nowNanos);
  }

  /** Before its first byte a server may be staging the file, and the adapter's patience decides. */
  private boolean isStalled(long nowNanos, long rttNanos) {
    return (!isBarren() || file.hasAnswered())
        && nowNanos - heardAtNanos
            > Math.max(SHORTEST_STALL_NANOS, ROUND_TRIPS_PER_STALL * rttNanos) << file.stalls();
  }

  /** Half of what will be left when another connection is ready. */
  private long tailBytes(long nowNanos, long rttNanos) {
    long handoverNanos = Math.max(SHORTEST_HANDOVER_NANOS, ROUND_TRIPS_PER_HANDOVER * rttNanos);
    if (isBarren() || nowNanos - earlier.atNanos < handoverNanos) {
      return 0;
    }
    return (end - position - (long) (bytesPerNano(nowNanos) * handoverNanos)) / 2;
  }

  /** On the loop. */
  void giveUpTail(long nowNanos, long rttNanos) {
    Range tail;
    synchronized (this) {
      long bytes = Math.max(0, tailBytes(nowNanos, rttNanos));
      tail = isStalled(nowNanos, rttNanos) ? null : Range.between(end - bytes, end);
      end = tail == null ? end : tail.offset();
    }
    if (tail == null) {
      file.stalled(this);
    } else {
      file.enqueue(tail, digestOnly);
    }
  }
}
