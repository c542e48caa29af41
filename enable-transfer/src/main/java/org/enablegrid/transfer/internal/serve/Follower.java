package org.enablegrid.transfer.internal.serve;

import java.util.Optional;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.plan.RunningTransfer;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * A client's tie to the transfer that it has ordered, which may not have started yet. Thread-safe.
 */
final class Follower {
  private final Caller caller;
  private final Consumer<Report> reports;
  private final @Nullable Tracer tracer;
  private @Nullable RunningTransfer transfer;
  private boolean cancelled;
  private boolean holding;
  private boolean left;

  /**
   * @param reports must not block
   * @param tracer null unless the client traces
   */
  Follower(Caller caller, Consumer<Report> reports, @Nullable Tracer tracer) {
    this.tracer = tracer;
    this.caller = caller;
    this.reports = reports;
  }

  Caller caller() {
    return caller;
  }

  synchronized void follow(RunningTransfer started) {
    transfer = started;
    started.traceWith(tracer);
    started.hold(holding);
    if (cancelled) {
      started.cancel();
    }
  }

  synchronized void tell(Report report) {
    if (!left) {
      reports.accept(report);
    }
  }

  synchronized void cancel() {
    cancelled = true;
    Optional.ofNullable(transfer).ifPresent(Transfer::cancel);
  }

  synchronized void hold(boolean hold) {
    if (hold != holding && transfer != null) {
      transfer.hold(hold);
    }
    holding = hold;
  }

  synchronized boolean isListening() {
    return !left && caller.connected().getAsBoolean();
  }

  synchronized void leave() {
    hold(false);
    if (transfer != null) {
      transfer.traceWith(null);
    }
    left = true;
    transfer = null;
  }

  /** Another session has taken its place. It is told so, in case it comes back. */
  synchronized void displace() {
    tell(
        new Report.Finished(
            Optional.of(
                new TransferException(
                    TransferException.Code.BUSY,
                    "another run of this command has taken the transfer over; follow it there"))));
    leave();
  }
}
