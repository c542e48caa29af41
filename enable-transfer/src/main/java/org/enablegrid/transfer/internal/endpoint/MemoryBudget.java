package org.enablegrid.transfer.internal.endpoint;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Bounds the blocks that one transfer holds in memory, and so carries back-pressure: whoever makes
 * blocks, from a disk or a socket, pauses while there is no room. Thread-safe.
 */
public final class MemoryBudget {
  /** What a block costs at least, so that tiny files are bounded in number too. */
  private static final int SMALLEST_CHARGE_BYTES = 8192;

  private final List<Runnable> waiting = new ArrayList<>();
  private final LongSupplier limitBytes;
  private long usedBytes;

  public MemoryBudget(LongSupplier limitBytes) {
    this.limitBytes = limitBytes;
  }

  public synchronized boolean hasRoom() {
    return usedBytes < limitBytes.getAsLong();
  }

  /** Always succeeds, so each maker of blocks may overshoot by one. */
  public synchronized void take(long bytes) {
    usedBytes += Math.max(bytes, SMALLEST_CHARGE_BYTES);
  }

  public void give(long bytes) {
    List<Runnable> woken;
    synchronized (this) {
      usedBytes -= Math.max(bytes, SMALLEST_CHARGE_BYTES);
      if (waiting.isEmpty() || !isRoomy()) {
        return;
      }
      woken = List.copyOf(waiting);
      waiting.clear();
    }
    woken.forEach(Runnable::run);
  }

  /** Runs a brief task once, on any thread, when there is room for more than a block or two. */
  public void whenRoom(Runnable task) {
    synchronized (this) {
      if (!isRoomy()) {
        waiting.add(task);
        return;
      }
    }
    task.run();
  }

  private boolean isRoomy() {
    return usedBytes <= limitBytes.getAsLong() * 3 / 4;
  }
}
