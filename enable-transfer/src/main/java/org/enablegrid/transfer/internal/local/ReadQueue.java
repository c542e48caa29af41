package org.enablegrid.transfer.internal.local;

import java.util.PriorityQueue;
import java.util.Queue;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.jspecify.annotations.Nullable;

/**
 * Decides what is read next: the earliest file's lowest range, so that a lost block goes first and
 * few files are open. Reads run in parallel as far as memory and the rate limit allow.
 */
final class ReadQueue {
  private static final int DIGEST_BYTES = 4 << 20;
  private static final int HOLE_BYTES = Block.MAX_BYTES - Block.HEADROOM_BYTES;
  private static final int PARALLEL_DIGESTS = 2;
  private static final int MAX_RANGES = 1 << 18;

  private record Wanted(LocalSourceFile file, Range range, long rank)
      implements Comparable<Wanted> {
    @Override
    public int compareTo(Wanted other) {
      int byFile = Long.compare(rank, other.rank);
      return byFile != 0 ? byFile : Long.compare(range.offset(), other.range.offset());
    }
  }

  private final Loop loop;
  private final ReadPace pace;
  private final RateLimit rateLimit;
  private final SharedRate serverRate;
  private final PriorityQueue<Wanted> reads = new PriorityQueue<>();
  private final PriorityQueue<Wanted> digests = new PriorityQueue<>();
  private long turns;
  private int runningDigests;
  private boolean paused;

  ReadQueue(Loop loop, ReadPace pace, SharedRate serverRate) {
    this.serverRate = serverRate;
    this.loop = loop;
    this.pace = pace;
    this.rateLimit = new RateLimit(pace.limitBytesPerSecond());
  }

  void read(LocalSourceFile file, Range range) {
    add(reads, file, range);
    startReads();
  }

  void digest(LocalSourceFile file, Range range) {
    add(digests, file, range);
    startDigests();
  }

  private void add(Queue<Wanted> queue, LocalSourceFile file, Range range) {
    if (queue.size() >= MAX_RANGES) {
      throw new IllegalArgumentException(
          "more than " + MAX_RANGES + " ranges are asked for at once");
    }
    if (range.length() > 0) {
      queue.add(wanted(file, range));
    }
  }

  /** Files that each have a connection to themselves take turns, so that none falls idle. */
  private Wanted wanted(LocalSourceFile file, Range range) {
    return new Wanted(file, range, file.takesTurns() ? turns++ : file.order());
  }

  private void startReads() {
    while (!paused && !reads.isEmpty()) {
      long waitNanos = rateLimit.waitNanos(System.nanoTime());
      if (waitNanos > 0) {
        paused = true;
        loop.after(waitNanos, this::resume);
      } else if (!pace.memory().hasRoom()) {
        paused = true;
        pace.memory().whenRoom(() -> loop.execute(this::resume));
      } else {
        int blockBytes =
            reads.element().file.isInHole() ? HOLE_BYTES : pace.blockBytes().getAsInt();
        Wanted next =
            take(reads, serverRate.largestBlockBytes(rateLimit.largestBlockBytes(blockBytes)));
        if (next != null) {
          rateLimit.spend(next.range.length(), System.nanoTime());
          startInTurn(next);
        }
      }
    }
  }

  private void startInTurn(Wanted next) {
    long waitNanos = serverRate.reserveNanos(next.range.length());
    if (waitNanos <= 0) {
      next.file.startRead(next.range, pace);
      return;
    }
    paused = true;
    loop.after(
        waitNanos,
        () -> {
          if (!next.file.isClosed()) {
            next.file.startRead(next.range, pace);
          }
          resume();
        });
  }

  private void resume() {
    paused = false;
    startReads();
  }

  private void startDigests() {
    while (runningDigests < PARALLEL_DIGESTS && !digests.isEmpty()) {
      Wanted next = take(digests, DIGEST_BYTES);
      if (next != null) {
        runningDigests++;
        next.file.startDigest(next.range, this::digestEnded);
      }
    }
  }

  private void digestEnded() {
    runningDigests--;
    startDigests();
  }

  /** The head of the first range, whose rest stays queued; null if its file has been closed. */
  private @Nullable Wanted take(Queue<Wanted> queue, int bytes) {
    Wanted first = queue.remove();
    if (first.file.isClosed()) {
      return null;
    }
    // A little over is no reason to cut a small file in two.
    if (first.range.length() <= Math.min(Block.MAX_BYTES, 2L * bytes)
        && first.range.offset() == 0) {
      return first;
    }
    if (first.range.length() > bytes) {
      queue.add(wanted(first.file, first.range.tail(bytes)));
    }
    return new Wanted(first.file, first.range.head(bytes), first.rank);
  }
}
