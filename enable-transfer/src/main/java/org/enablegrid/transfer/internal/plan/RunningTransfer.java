package org.enablegrid.transfer.internal.plan;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.engine.Tally;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.ReplicationPlan;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.jspecify.annotations.Nullable;

/** One transfer from start to result: its work, its deadline and its end. */
public final class RunningTransfer implements Transfer {
  static final long PROGRESS_EVERY_NANOS = 100_000_000;

  private final Workshop workshop;
  private final Work work;
  private final TransferRequest request;
  private final Loop loop;
  private final Tally tally;
  private final Endpoints endpoints;
  private final CompletableFuture<TransferResult> result = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();

  private @Nullable Tracing tracing;
  private boolean begun;
  private boolean ended;

  /**
   * @throws IllegalArgumentException if no copy can come of the request
   */
  public RunningTransfer(Workshop workshop, TransferRequest request, TransferListener listener) {
    this(workshop, request, listener, Work::of);
  }

  /** One that moves nothing, and hands over the plan of a replication before it ends. */
  public static RunningTransfer planning(
      Workshop workshop, TransferRequest request, Consumer<ReplicationPlan> plan) {
    return new RunningTransfer(
        workshop,
        request,
        new TransferListener() {},
        (endpoints, same, tally) -> new Forecast(endpoints, request, plan));
  }

  private RunningTransfer(
      Workshop workshop, TransferRequest request, TransferListener listener, Work.Maker maker) {
    Work.check(workshop, request);
    this.workshop = workshop;
    this.request = request;
    this.loop = new Loop(workshop.network().loops().next());
    this.tally =
        new Tally(request.trace().isEmpty() ? listener : TracedListener.around(listener, loop));
    this.endpoints = new Endpoints(workshop, loop);
    this.work = maker.make(endpoints, request, tally);
  }

  /** Completes when the transfer has let go of everything, even if its result was cancelled. */
  public CompletableFuture<Void> start() {
    if (request.trace().isPresent()) {
      tracing = Tracing.begin(request.trace().get(), request, loop);
    }
    loop.onCrash(this::crashed);
    loop.execute(this::begin);
    result.whenComplete(
        (done, cancelled) -> Optional.ofNullable(cancelled).ifPresent(why -> cancel()));
    return released;
  }

  private void begin() {
    loop.when(work.start(), error -> finish(error.orElse(null)), this::finish);
    begun = true;
    scheduleTick();
  }

  private void crashed(TransferException why) {
    if (begun) {
      stop(why);
    } else {
      finish(why);
    }
  }

  /** While it is held no further files begin. Safe from any thread. */
  public void hold(boolean held) {
    loop.execute(() -> tally.hold(held));
  }

  /** In a server: sends its events to the client that follows it, or nowhere. Thread-safe. */
  public void traceWith(@Nullable Tracer tracer) {
    loop.traceWith(tracer);
  }

  private void scheduleTick() {
    loop.after(PROGRESS_EVERY_NANOS, this::tick);
  }

  private void tick() {
    if (ended) {
      return;
    }
    work.tick();
    tally.publish();

    scheduleTick();
    Duration deadline = request.deadline().orElse(null);
    if (deadline != null && tally.published().elapsed().compareTo(deadline) >= 0) {
      stop(
          new TransferException(
              TransferException.Code.DEADLINE_EXCEEDED,
              "the deadline of "
                  + deadline.toMillis()
                  + " ms passed; repeat the request to resume"));
    }
  }

  @Override
  public CompletableFuture<TransferResult> result() {
    return result;
  }

  @Override
  public Progress progress() {
    return tally.published();
  }

  @Override
  public void cancel() {
    cancel(
        new TransferException(
            TransferException.Code.CANCELLED, "cancelled; repeat the request to resume"));
  }

  /** Ends it with this failure. Safe from any thread. */
  public void cancel(TransferException why) {
    loop.execute(() -> stop(why));
  }

  private void stop(TransferException why) {
    if (!ended) {
      work.stop(why);
    }
  }

  private void finish(@Nullable TransferException error) {
    if (ended) {
      return;
    }
    ended = true;
    TransferResult outcome = tally.result(Optional.ofNullable(error));
    // Off the loop, so that what the caller chains to the result may block, or close the client.
    endpoints
        .close()
        .whenCompleteAsync(
            (closed, failure) -> {
              if (tracing == null) {
                release(outcome);
              } else {
                tracing.end(outcome).thenAccept(this::release);
              }
            },
            workshop.pool());
  }

  private void release(TransferResult outcome) {
    released.complete(null);
    result.complete(outcome);
  }
}
