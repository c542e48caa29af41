package org.enablegrid.transfer.internal.serve;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.engine.Tally;
import org.enablegrid.transfer.internal.plan.RunningTransfer;
import org.enablegrid.transfer.internal.plan.Workshop;
import org.enablegrid.transfer.internal.wire.Order;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;

/**
 * A transfer that a server runs for a client, with or without that client listening. Thread-safe.
 */
final class Job implements TransferListener {

  private final Order order;
  private final Caller caller;
  private final RunningTransfer transfer;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  /** What a client that comes later must still hear. */
  private final List<Report> failures = new ArrayList<>();

  private @Nullable Report tuned;
  private @Nullable Follower follower;
  private boolean finished;

  /**
   * @throws IllegalArgumentException if no transfer can come of the order
   */
  Job(Order order, Caller caller, Workshop workshop) {
    this.order = order;
    this.caller = caller;
    this.transfer = new RunningTransfer(workshop, order.request(), this);
  }

  void start() {
    caller.activity().follow(transfer, order.request(), order.home());
    transfer.start();
    transfer.result().thenAccept(this::finish);
  }

  /** Completes when the transfer has let go of its files. */
  CompletableFuture<Void> ended() {
    return ended;
  }

  /**
   * Takes a new follower, unless the transfer must start again for it: to do something else, or
   * because it wants every file's digest and has missed some.
   *
   * @throws TransferException if another client is still following, or the token is another
   */
  synchronized boolean attach(Order asked, Follower next) throws TransferException {
    Follower last = follower;
    if (last != null) {
      boolean followed = last.isListening() && !last.caller().id().equals(next.caller().id());
      // A grant has its token's id, but not the rights with which this transfer runs.
      if (!finished
          && (followed || !caller.rights().grant().equals(next.caller().rights().grant()))) {
        throw new TransferException(
            TransferException.Code.BUSY,
            "this copy is already running, for "
                + last.caller().description()
                + "; wait for that to end");
      }
      last.displace();
      if (finished || asked.request().digests() || !asked.asksTheSameAs(order)) {
        return false;
      }
    }
    follower = next;
    next.follow(transfer);
    failures.forEach(next::tell);
    Optional.ofNullable(tuned).ifPresent(next::tell);
    return true;
  }

  void stop(TransferException why) {
    transfer.cancel(why);
  }

  CompletableFuture<Void> cancel() {
    transfer.cancel();
    return ended;
  }

  @Override
  public void progressed(Progress progress) {
    tell(new Report.Progressed(progress));
  }

  @Override
  public synchronized void fileEnded(FileResult result) {
    Report report = Report.FileEnded.of(result);
    if (result.failure().isPresent() && failures.size() < Tally.KEPT_FAILURES) {
      failures.add(report);
    }
    tell(report);
  }

  @Override
  public void retrying(TransferException cause, Duration delay) {
    tell(new Report.Retrying(cause, delay));
  }

  @Override
  public synchronized void tuned(Tuning tuning) {
    tuned = new Report.Tuned(tuning);
    tell(tuned);
  }

  @Override
  public void bypassed(Location location, String reason) {
    tell(new Report.Bypassed(location, reason));
  }

  private synchronized void tell(Report report) {
    if (follower != null) {
      follower.tell(report);
    }
  }

  private void finish(TransferResult result) {
    synchronized (this) {
      finished = true;
      tell(new Report.Finished(result.error()));
    }
    ended.complete(null);
  }
}
