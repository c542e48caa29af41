package org.enablegrid.transfer.internal.plan;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.local.SharedRate;
import org.enablegrid.transfer.internal.remote.block.BlockEndpoint;
import org.enablegrid.transfer.internal.remote.block.SiteTrials;
import org.enablegrid.transfer.internal.trial.TrialEnd;
import org.enablegrid.transfer.internal.trial.TrialHost;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Finding;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;

/** One session of an {@link Examination}, for a caller who waits for each step. */
final class TrialSession implements AutoCloseable {
  /** Twice the longest trial: past it, a disk has hung. */
  private static final long STEP_SECONDS = 60;

  private final Loop loop;
  private final Endpoints endpoints;
  private final CompletableFuture<Void> stopped;
  private final CompletableFuture<BlockEndpoint> site;
  private final CompletableFuture<SiteTrials> trials;
  private volatile Optional<Tuning.Limit> limit = Optional.empty();

  /**
   * Starts to connect.
   *
   * @param flow {@code NONE} for streams that no controller touches
   * @param streams what the session takes its streams and buffers from; null for no streams
   * @param stopped fails to end every wait
   */
  TrialSession(
      Workshop workshop,
      Site to,
      Terms.Flow flow,
      @Nullable TransferRequest streams,
      TrialHost.@Nullable Disks disks,
      SharedRate siteRate,
      CompletableFuture<Void> stopped) {
    this.loop = new Loop(workshop.network().loops().next());
    this.endpoints = new Endpoints(workshop, loop);
    this.stopped = stopped;
    loop.onCrash(stopped::completeExceptionally);
    boolean mayUseBbr = workshop.dialling().kernel().allowedCongestion().contains("bbr");
    this.site = new CompletableFuture<>();
    this.trials =
        CompletableFuture.supplyAsync(
            () -> {
              BlockEndpoint endpoint =
                  endpoints.remote(to, flow, streams, tuning -> limit = tuning.limit());
              site.complete(endpoint);
              SiteTrials both =
                  new SiteTrials(
                      endpoint,
                      workshop.dialling(),
                      loop,
                      disks,
                      siteRate,
                      flow != Terms.Flow.NONE,
                      mayUseBbr);
              both.lost().whenComplete((never, failure) -> stopped.completeExceptionally(failure));
              return both;
            },
            loop);
  }

  /** The controller's latest verdict. */
  Optional<Tuning.Limit> limit() {
    return limit;
  }

  /** Begins a step at one end. */
  <T> CompletableFuture<T> begin(Finding.Host host, Function<TrialEnd, CompletableFuture<T>> step) {
    return trials.thenComposeAsync(
        both -> step.apply(host == Finding.Host.LOCAL ? both.local() : both.remote()), loop);
  }

  <T> T call(Finding.Host host, Function<TrialEnd, CompletableFuture<T>> step)
      throws TransferException {
    return await(begin(host, step));
  }

  CompletableFuture<Optional<FileInfo>> stat(FilePath path) {
    return site.thenComposeAsync(endpoint -> endpoint.stat(path), loop);
  }

  <T> T await(CompletableFuture<T> step) throws TransferException {
    try {
      CompletableFuture.anyOf(stopped, step).get(STEP_SECONDS, TimeUnit.SECONDS);
      return step.get();
    } catch (ExecutionException e) {
      throw Failures.from(e);
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    } catch (TimeoutException e) {
      throw new TransferException(
          TransferException.Code.STORAGE,
          "a trial has not ended after " + STEP_SECONDS + " s; check that both disks respond",
          e);
    }
  }

  /** Returns when this host's scratch file is gone. The site removes its own. */
  @Override
  public void close() {
    trials
        .thenComposeAsync(
            both -> CompletableFuture.allOf(both.local().close(), endpoints.close()), loop)
        .handle((closed, failure) -> true)
        .completeOnTimeout(false, STEP_SECONDS, TimeUnit.SECONDS)
        .join();
  }
}
