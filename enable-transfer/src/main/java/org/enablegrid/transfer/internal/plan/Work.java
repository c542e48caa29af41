package org.enablegrid.transfer.internal.plan;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.engine.Tally;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;

/** What a running transfer does, in this process or by orders to sites. Lives on the loop. */
interface Work {
  interface Maker {
    Work make(Endpoints endpoints, TransferRequest request, Tally tally);
  }

  /** Completes with what stopped it early, once it has closed its handles. */
  CompletableFuture<Optional<TransferException>> start();

  void stop(TransferException why);

  /** Ten times a second, before the totals are published. */
  default void tick() {}

  /** Throws {@link IllegalArgumentException} if no transfer can come of the request. */
  static void check(Workshop workshop, TransferRequest request) {
    for (Location destination : request.destinations()) {
      CopyPlan.check(workshop, Reroute.to(request, destination));
    }
  }

  static Work of(Endpoints endpoints, TransferRequest request, Tally tally) {
    if (request.operation() == TransferRequest.Operation.REPLICATE) {
      return new Replication(endpoints, request, tally);
    }
    return Delegation.suits(endpoints.workshop(), request)
        ? new Delegation(endpoints, request, tally)
        : new DirectCopy(endpoints, request, tally);
  }
}
