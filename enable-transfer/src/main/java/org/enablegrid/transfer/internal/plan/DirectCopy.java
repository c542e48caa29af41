package org.enablegrid.transfer.internal.plan;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.engine.Coordinator;
import org.enablegrid.transfer.internal.engine.Tally;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/** A transfer whose coordinator runs in this process. */
final class DirectCopy implements Work {
  private final Endpoints endpoints;
  private final TransferRequest request;
  private final Tally tally;
  private final CompletableFuture<Optional<TransferException>> done = new CompletableFuture<>();
  private @Nullable Coordinator coordinator;
  private @Nullable TransferException stoppedEarly;

  DirectCopy(Endpoints endpoints, TransferRequest request, Tally tally) {
    this.endpoints = endpoints;
    this.request = request;
    this.tally = tally;
  }

  @Override
  public CompletableFuture<Optional<TransferException>> start() {
    Workshop workshop = endpoints.workshop();
    CopyPlan plan = new CopyPlan(workshop, request, endpoints, tally::tuned, tally::bypassed);
    workshop
        .pool()
        .run(
            endpoints.loop(),
            plan::open,
            this::run,
            failure -> done.complete(Optional.of(failure)));
    return done;
  }

  private void run(CopyPlan.Ready plan) {
    if (stoppedEarly != null) {
      done.complete(Optional.of(stoppedEarly));
      return;
    }
    coordinator = new Coordinator(endpoints.loop(), request, plan.origins(), plan.target(), tally);
    coordinator.start().thenAccept(done::complete);
  }

  @Override
  public void stop(TransferException why) {
    if (coordinator != null) {
      coordinator.stop(why);
    } else if (stoppedEarly == null) {
      stoppedEarly = why;
    }
  }
}
