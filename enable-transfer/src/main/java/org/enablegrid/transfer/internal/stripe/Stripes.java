package org.enablegrid.transfer.internal.stripe;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.model.TransferException;

/**
 * Deals the ranges of one transfer's large files to its pairs of hosts, the earliest file first.
 * Lives on the loop.
 */
public final class Stripes {
  /** Files are shared and joined this far ahead, so that none waits for those round trips. */
  private static final int MOST_OPEN_FILES = 128;

  private static final long AHEAD_BYTES = 1 << 30;
  private static final long TICK_NANOS = 50_000_000;

  private final Loop loop;
  private final long limitBytesPerSecond;
  private final Consumer<TransferException> onLeftOut;
  private final List<Lane> lanes = new ArrayList<>();
  private final Set<StripedFile> queued = new LinkedHashSet<>();
  private final Set<StripedFile> open = new LinkedHashSet<>();
  private long withinLimitAtNanos = System.nanoTime();
  private boolean ticking;
  private boolean opening;

  /**
   * @param limitBytesPerSecond for all pairs together; 0 for no limit
   * @param onLeftOut is told of each pair's first failure
   */
  public Stripes(Loop loop, long limitBytesPerSecond, Consumer<TransferException> onLeftOut) {
    this.onLeftOut = onLeftOut;
    this.loop = loop;
    this.limitBytesPerSecond = limitBytesPerSecond;
  }

  Loop loop() {
    return loop;
  }

  Lane lane(int index) {
    while (lanes.size() <= index) {
      lanes.add(new Lane(System.nanoTime()));
    }
    return lanes.get(index);
  }

  void leftOut(Lane lane, TransferException cause) {
    if (lane.markFailed()) {
      onLeftOut.accept(cause);
    }
  }

  /** The file has ranges to carry. */
  void add(StripedFile file) {
    if (!open.contains(file)) {
      queued.add(file);
    }
    openSoon();
    if (!ticking) {
      ticking = true;
      loop.after(TICK_NANOS, this::tick);
    }
  }

  void remove(StripedFile file) {
    queued.remove(file);
    if (open.remove(file)) {
      openSoon();
    }
  }

  private void openSoon() {
    if (!opening) {
      opening = true;
      loop.execute(this::openAhead);
    }
  }

  private void openAhead() {
    opening = false;
    long aheadBytes = open.stream().mapToLong(StripedFile::waitingBytes).sum();
    while (!queued.isEmpty() && open.size() < MOST_OPEN_FILES && aheadBytes < AHEAD_BYTES) {
      StripedFile next = queued.iterator().next();
      queued.remove(next);
      open.add(next);
      aheadBytes += next.waitingBytes();
      next.openLegs();
    }
    deal();
  }

  void deal() {
    long nowNanos = System.nanoTime();
    for (StripedFile file : open) {
      boolean dealt = true;
      while (dealt) {
        dealt = file.dealRound(nowNanos);
      }
    }
  }

  private void tick() {
    long nowNanos = System.nanoTime();
    for (StripedFile file : List.copyOf(open)) {
      file.openLegs();
      file.dropStraggler(nowNanos);
    }
    openAhead();
    ticking = !open.isEmpty() || !queued.isEmpty();
    if (ticking) {
      loop.after(TICK_NANOS, this::tick);
    }
  }

  /** Under a limit, a range is at most a tick's worth. */
  long rangeBytes(Lane lane) {
    long tickBytes = limitBytesPerSecond / (1_000_000_000 / TICK_NANOS);
    return limitBytesPerSecond == 0
        ? lane.rangeBytes()
        : Math.min(lane.rangeBytes(), Math.max(Lane.ALIGN_BYTES, Long.highestOneBit(tickBytes)));
  }

  boolean isWithinLimit(long nowNanos) {
    return nowNanos - withinLimitAtNanos >= 0;
  }

  /** Counts bytes against the limit, whichever way they go. */
  void charge(long bytes) {
    if (limitBytesPerSecond > 0) {
      long unusedNanos = System.nanoTime() - 2 * TICK_NANOS - withinLimitAtNanos;
      withinLimitAtNanos += Math.max(0, unusedNanos) + (long) (1e9 * bytes / limitBytesPerSecond);
    }
  }
}
