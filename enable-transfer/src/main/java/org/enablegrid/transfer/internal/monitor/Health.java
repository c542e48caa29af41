package org.enablegrid.transfer.internal.monitor;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.enablegrid.internal.net.HttpCall;
import org.enablegrid.internal.net.HttpReply;
import org.enablegrid.internal.net.HttpRoute;
import org.enablegrid.internal.net.Revocations;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.storage.Storage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code /health}: whether the storage and the revocations can be read. Anyone may ask. */
final class Health implements HttpRoute {
  private static final long PATIENCE_SECONDS = 5;
  private static final Logger LOG = LoggerFactory.getLogger(Health.class);

  private final Storage storage;
  private final Revocations revocations;
  private final Executor pool;

  /** Callers share a look, so that a disk which hangs holds only one thread. */
  private CompletableFuture<Boolean> look = CompletableFuture.completedFuture(true);

  private boolean well = true;

  Health(Storage storage, Revocations revocations, Executor pool) {
    this.revocations = revocations;
    this.storage = storage;
    this.pool = pool;
  }

  @Override
  public synchronized CompletableFuture<HttpReply> answer(HttpCall call) {
    if (!revocations.isCurrent()) {
      return CompletableFuture.completedFuture(
          HttpReply.text(503, "the revoked tokens cannot be read"));
    }
    if (look.isDone()) {
      look = CompletableFuture.supplyAsync(this::findsRoot, pool);
    }
    return look.copy()
        .completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS)
        .thenApply(
            found ->
                found
                    ? HttpReply.text(200, "ok")
                    : HttpReply.text(503, "the storage does not answer"));
  }

  private boolean findsRoot() {
    try {
      well = storage.stat(FilePath.ROOT).isPresent();
    } catch (IOException | RuntimeException e) {
      if (well) {
        LOG.warn("The storage does not answer: {}", e.toString());
      }
      well = false;
    }
    return well;
  }
}
