package org.enablegrid.transfer.internal.remote.ssh;

import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.model.FilePath;

/** One way to a host's files, which lasts as long as its ssh. Called on the loop. */
interface Link {
  Endpoint endpoint();

  /** The path without a leading {@code ~}, and without the links that lead to directories. */
  CompletableFuture<FilePath> resolve(FilePath path);

  boolean hasEnded();

  /** Never fails. */
  CompletableFuture<Void> close();
}
