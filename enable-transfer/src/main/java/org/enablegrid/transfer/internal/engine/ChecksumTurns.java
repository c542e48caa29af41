package org.enablegrid.transfer.internal.engine;

import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.endpoint.Loop;

/**
 * Bounds the files whose checksums are being computed. Small ones go by the thousand, to cover the
 * round trip; large ones by a few, as more would only make a disk seek.
 */
public final class ChecksumTurns {
  private static final long MAX_BYTES = 256 << 20;
  private static final int LARGE_FILES = 8;

  private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();
  private final Loop loop;
  private long bytes;

  public ChecksumTurns(Loop loop) {
    this.loop = loop;
  }

  public <T> CompletableFuture<T> inTurn(long sizeBytes, Supplier<CompletableFuture<T>> work) {
    long charge = Math.min(sizeBytes, MAX_BYTES / LARGE_FILES);
    CompletableFuture<T> result = new CompletableFuture<>();
    waiting.add(
        () -> {
          bytes += charge;
          loop.when(work.get(), result::complete, result::completeExceptionally);
          loop.when(result, value -> ended(charge), failure -> ended(charge));
        });
    admit();
    return result;
  }

  private void ended(long charge) {
    bytes -= charge;
    admit();
  }

  private void admit() {
    while (bytes < MAX_BYTES && !waiting.isEmpty()) {
      waiting.remove().run();
    }
  }

  public void close() {
    waiting.clear();
  }
}
