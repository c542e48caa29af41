package org.enablegrid.transfer.internal.remote.http;

import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.endpoint.Loop;

/** Lets only so many pieces of work run at once, in the order asked. Lives on the loop. */
final class Turns {
  private final IntSupplier most;
  private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();
  private int running;

  Turns(IntSupplier most) {
    this.most = most;
  }

  <T> CompletableFuture<T> inTurn(Loop loop, Supplier<CompletableFuture<T>> work) {
    CompletableFuture<Void> turn = new CompletableFuture<>();
    CompletableFuture<T> result = turn.thenCompose(begun -> work.get());
    result.whenCompleteAsync(
        (value, failure) -> {
          running--;
          admit();
        },
        loop);
    waiting.add(() -> turn.complete(null));
    admit();
    return result;
  }

  void admit() {
    while (running < most.getAsInt() && !waiting.isEmpty()) {
      running++;
      waiting.remove().run();
    }
  }
}
