package org.enablegrid.transfer.internal.remote.ssh;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.model.TransferException;

/** For threads that may block. */
final class Waiting {
  private Waiting() {}

  static <T> T on(CompletableFuture<T> future) throws TransferException {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw Failures.from(e);
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    }
  }
}
