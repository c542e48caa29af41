package org.enablegrid.transfer.internal.plan;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.OutOfReach;
import org.enablegrid.transfer.internal.engine.Backoff;
import org.enablegrid.transfer.internal.engine.Outages;
import org.enablegrid.transfer.internal.engine.Tally;
import org.enablegrid.transfer.internal.wire.Order;
import org.enablegrid.transfer.internal.wire.Orders;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/** A transfer between sites, which one of them runs while this client follows it. */
final class Delegation implements Work {
  /** How long a cancellation waits to hear that the site has let go of its files. */
  private static final long CANCEL_NANOS = 5_000_000_000L;

  private final Endpoints endpoints;
  private final Loop loop;
  private final TransferRequest request;
  private final Tally tally;
  private final Backoff backoff;
  private final Outages outages;
  private final CompletableFuture<Optional<TransferException>> done = new CompletableFuture<>();
  private @Nullable Runnable cancelOrder;
  private @Nullable TransferException stopped;

  /** The site that has the order, and has not been heard to end it. */
  private @Nullable String running;

  /** By the site's clock, as the transfer may be older than this client. */
  private Duration ranFor = Duration.ZERO;

  private long doneBytes;

  /** A young grant runs out when its site's clock jumps, and a new one mends that. */
  private boolean mayRenewEarly = true;

  Delegation(Endpoints endpoints, TransferRequest request, Tally tally) {
    this.endpoints = endpoints;
    this.loop = endpoints.loop();
    this.request = request;
    this.tally = tally;
    this.backoff = new Backoff(request.retryFor());
    this.outages = new Outages(loop, backoff, tally, this::stop);
  }

  /** A dry run moves no data, so it needs no path between the sites. */
  static boolean suits(Workshop workshop, TransferRequest request) {
    return workshop.home() == null
        && !request.viaClient()
        && !request.dryRun()
        && request.destination().site().isPresent()
        && request.sources().get(0).site().isPresent();
  }

  @Override
  public CompletableFuture<Optional<TransferException>> start() {
    arrange();
    return done;
  }

  private void arrange() {
    loop.when(new Introduction(endpoints, request).order(), this::place, this::lost);
  }

  private void place(Order order) {
    if (done.isDone()) {
      return;
    }
    Site runner = requireNonNull(endpoints.workshop().sites().get(order.home()));
    byte[] bytes = order.withHomeHosts(runner.hosts()).toBytes();
    if (bytes.length > Orders.MAX_ORDER_BYTES) {
      stop(
          new TransferException(
              TransferException.Code.INVALID,
              "the lists of files take more than the "
                  + Orders.MAX_ORDER_BYTES
                  + " bytes that a site accepts; split them"));
      return;
    }
    running = order.home();
    ranFor = Duration.ZERO;
    tally.forgetFailures();
    cancelOrder =
        endpoints.control(runner).order(bytes, report -> heard(runner, report), this::lost);
  }

  private void heard(Site runner, Report report) {
    backoff.answered();
    if (done.isDone()) {
      return;
    }
    if (report instanceof Report.Progressed progressed) {
      tally.mirror(progressed.totals());
      ranFor = progressed.totals().elapsed();
      if (progressed.totals().bytesDone() != doneBytes) {
        doneBytes = progressed.totals().bytesDone();
        backoff.progressed();
      }
    } else if (report instanceof Report.FileEnded file) {
      tally.announce(file.withFailure(file.failure().map(why -> from(runner, why))));
    } else if (report instanceof Report.Tuned tuned) {
      tally.tuned(tuned.tuning());
    } else if (report instanceof Report.Bypassed bypassed) {
      tally.bypassed(bypassed.location(), bypassed.reason());
    } else if (report instanceof Report.Retrying retrying) {
      tally.retrying(outageOfPeer(runner, retrying.cause()), retrying.delay());
    } else if (report instanceof Report.Finished finished) {
      finished(finished.error().map(error -> from(runner, error)));
    }
  }

  private void finished(Optional<TransferException> error) {
    cancelOrder = null;
    running = null;
    boolean grantRanOut =
        error.filter(why -> why.code() == TransferException.Code.UNAUTHENTICATED).isPresent();
    boolean early = ranFor.compareTo(Orders.GRANT_LIFE.dividedBy(2)) <= 0;
    if (grantRanOut && stopped == null && (!early || mayRenewEarly)) {
      mayRenewEarly = !early;
      arrange();
    } else {
      done.complete(error.map(why -> stopped == null ? why : stopped));
    }
  }

  private void lost(TransferException failure) {
    cancelOrder = null;
    if (failure.code() == TransferException.Code.UNREACHABLE && stopped == null) {
      outages.retry(failure, this::arrange);
    } else {
      stop(failure);
    }
  }

  @Override
  public void stop(TransferException why) {
    TransferException cause = stopped == null ? why : stopped;
    outages.close();
    if (cancelOrder == null) {
      endUnheard(cause);
    } else if (stopped == null) {
      cancelOrder.run();
      loop.after(CANCEL_NANOS, () -> endUnheard(cause));
    }
    stopped = cause;
  }

  /** Whoever cancels must not take a copy for stopped that may still write and delete. */
  private void endUnheard(TransferException cause) {
    boolean missed = running != null && cause.code() == TransferException.Code.CANCELLED;
    done.complete(
        Optional.of(
            missed
                ? new TransferException(
                    TransferException.Code.UNREACHABLE,
                    running
                        + " did not answer the cancellation, so the copy may go on there; repeat"
                        + " the request to follow it, or to cancel it again",
                    cause)
                : cause));
  }

  /** A site that reports is within reach, so what it waits for is the request's other site. */
  private TransferException outageOfPeer(Site runner, TransferException cause) {
    String destination = request.destination().site().orElseThrow();
    String source = request.sources().get(0).site().orElseThrow();
    String peer = runner.name().equals(destination) ? source : destination;
    return OutOfReach.failure(peer, from(runner, cause).getMessage(), null);
  }

  /** The peer's failures name it already, as do those that begin with a location. */
  private TransferException from(Site runner, TransferException failure) {
    boolean named =
        endpoints.workshop().sites().keySet().stream()
            .anyMatch(site -> failure.getMessage().startsWith(site + ":"));
    return named
        ? failure
        : new TransferException(failure.code(), runner.name() + ": " + failure.getMessage());
  }
}
