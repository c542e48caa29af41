package org.enablegrid.transfer.internal.local;

import java.io.Closeable;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.model.TransferException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts what an endpoint has open, so that closing it can wait until all is let go. */
final class Handles {
  private static final Logger LOG = LoggerFactory.getLogger(Handles.class);

  private final Disk disk;
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private int open;
  private volatile boolean closing;

  Handles(Disk disk) {
    this.disk = disk;
  }

  void opened() {
    open++;
  }

  /** For a handle that holds nothing any more. */
  void closed() {
    open--;
    completeIfDrained();
  }

  private void completeIfDrained() {
    if (closing && open == 0) {
      drained.complete(null);
    }
  }

  /** For a handle that still holds this, which may block to close. */
  void close(Closeable resource) {
    disk.run(
        () -> {
          resource.close();
          return true;
        },
        done -> closed(),
        failure -> {
          LOG.debug("Could not close {}", resource, failure);
          closed();
        });
  }

  /** For long work on any thread: throws once the endpoint is closing. */
  void checkOpen() throws TransferException {
    if (closing) {
      throw new TransferException(TransferException.Code.CANCELLED, "cancelled");
    }
  }

  CompletableFuture<Void> drain() {
    closing = true;
    completeIfDrained();
    return drained;
  }
}
