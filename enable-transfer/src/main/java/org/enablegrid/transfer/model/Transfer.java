package org.enablegrid.transfer.model;

import java.util.concurrent.CompletableFuture;

/** A running transfer. Safe for use from any thread. Not for implementing outside Enable. */
public interface Transfer {
  /**
   * Completes when the transfer has ended and let go of its files and connections. It completes
   * normally even after a failure, so that the totals are not lost: see {@link
   * TransferResult#orThrow}. Cancelling the future cancels the transfer.
   */
  CompletableFuture<TransferResult> result();

  /** The latest totals, at most a tenth of a second old. */
  Progress progress();

  /** Stops the transfer soon. What has arrived is kept for the same request to resume. */
  void cancel();
}
