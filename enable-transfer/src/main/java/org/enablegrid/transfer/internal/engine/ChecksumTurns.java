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
  private long underwayBytes;

  public ChecksumTurns(Loop loop) {
    this.loop = loop;
  }

  public <T> CompletableFuture<T> inTurn(long sizeBytes, Supplier<CompletableFuture<T>> work) {
    long chargeBytes = Math.min(sizeBytes, MAX_BYTES / LARGE_FILES);
    CompletableFuture<T> result = new CompletableFuture<>();
    waiting.add(
        () -> {
          underwayBytes += chargeBytes;
          loop.when(work.get(), result::complete, result::completeExceptionally);
          loop.when(result, value -> ended(chargeBytes), failure -> ended(chargeBytes));
        });
    admit();
    return result;
  }

  private void ended(long chargeBytes) {
    underwayBytes -= chargeBytes;
    admit();
  }

  private void admit() {
    while (underwayBytes < MAX_BYTES && !waiting.isEmpty()) {
      waiting.remove().run();
    }
  }

  public void close() {
    waiting.clear();
  }
}
