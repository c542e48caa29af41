package org.enablegrid.transfer.internal.trial;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;

/** Writes arriving blocks to a disk, and times that. Lives on the loop. */
final class Drain {
  /** Half of a session's memory, so that the streams go on while a batch is flushed. */
  private static final long MOST_BATCH_BYTES = 16 << 20;

  private final Loop loop;
  private final TrialDisk disk;
  private final ArrayDeque<Block> waiting = new ArrayDeque<>();
  private final CompletableFuture<Long> bytesPerSecond = new CompletableFuture<>();
  private long firstNanos;
  private long lastNanos;
  private long flushedBytes;
  private boolean writing;
  private boolean ended;

  Drain(Loop loop, TrialDisk disk) {
    this.loop = loop;
    this.disk = disk;
  }

  /** Takes ownership of the block. */
  void add(Block block) {
    if (ended) {
      block.release();
      return;
    }
    waiting.add(block);
    writeNext();
  }

  /** Drops what still waits. */
  CompletableFuture<Long> end() {
    ended = true;
    waiting.forEach(Block::release);
    waiting.clear();
    writeNext();
    return bytesPerSecond;
  }

  /** Batches grow with what the disk has managed, so that a slow one ends its last batch soon. */
  private void writeNext() {
    if (writing || waiting.isEmpty()) {
      if (ended && !writing) {
        bytesPerSecond.complete((long) (1e9 * flushedBytes / Math.max(1, lastNanos - firstNanos)));
      }
      return;
    }
    writing = true;
    firstNanos = flushedBytes == 0 ? System.nanoTime() : firstNanos;
    List<Block> batch = new ArrayList<>();
    long bytes = 0;
    while (!waiting.isEmpty() && bytes <= Math.min(MOST_BATCH_BYTES, flushedBytes / 2)) {
      bytes += waiting.element().range().length();
      batch.add(waiting.remove());
    }
    long batchBytes = bytes;
    loop.when(
        disk.writeAndFlush(batch.stream().map(block -> block.bytes(block.range())).toList()),
        done -> {
          batch.forEach(Block::release);
          writing = false;
          flushedBytes += batchBytes;
          lastNanos = System.nanoTime();
          writeNext();
        },
        failure -> {
          batch.forEach(Block::release);
          bytesPerSecond.completeExceptionally(failure);
          end();
        });
  }
}
