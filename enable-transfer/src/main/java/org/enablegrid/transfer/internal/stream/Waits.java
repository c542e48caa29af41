package org.enablegrid.transfer.internal.stream;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.enablegrid.transfer.internal.endpoint.Failures;

/** How a caller's thread waits for the loop. */
final class Waits {
  private Waits() {}

  static <T> T get(CompletableFuture<T> future) throws IOException {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof ClosedChannelException closed ? closed : Failures.from(e);
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    }
  }
}
