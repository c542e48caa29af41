package org.enablegrid.transfer.internal.plan;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.engine.Tally;
import org.enablegrid.transfer.internal.relay.RelayTree;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.ReplicationPlan;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;

/**
 * Plans a replication without moving anything: a dry run for the bytes, and a survey for the rates.
 */
final class Forecast implements Work {
  /** Connecting, TLS, the first request and the last reply. */
  private static final int ROUND_TRIPS_PER_HOP = 4;

  private record Hop(
      Location destination,
      Optional<Location> relay,
      long bytes,
      OptionalLong bytesPerSecond,
      Optional<Duration> rtt,
      Optional<Duration> predictedTime,
      Optional<TransferException> failure)
      implements ReplicationPlan.Hop {}

  private record Plan(List<ReplicationPlan.Hop> hops) implements ReplicationPlan {}

  private final TransferRequest request;
  private final Relays relays;
  private final Work dryRun;
  private final Consumer<ReplicationPlan> result;
  private final Map<Optional<String>, Long> bytesBySite = new HashMap<>();
  private final Map<Optional<String>, TransferException> failureBySite = new HashMap<>();

  Forecast(Endpoints endpoints, TransferRequest request, Consumer<ReplicationPlan> result) {
    this.request = request;
    this.result = result;
    this.relays =
        new Relays(
            endpoints,
            request.destinations().stream().map(each -> Reroute.to(request, each)).toList());
    this.dryRun =
        new Replication(
            endpoints,
            request.withDryRun(true),
            new Tally(
                new TransferListener() {
                  @Override
                  public void fileEnded(FileResult file) {
                    count(file);
                  }
                }));
  }

  private void count(FileResult file) {
    Optional<String> site = file.destination().site();
    file.failure().ifPresent(failure -> failureBySite.putIfAbsent(site, failure));
    if (file.outcome() == FileResult.Outcome.MISSING
        || file.outcome() == FileResult.Outcome.DIFFERENT) {
      bytesBySite.merge(site, file.sizeBytes(), Long::sum);
    }
  }

  /** One after the other, so that no listing disturbs a measurement. */
  @Override
  public CompletableFuture<Optional<TransferException>> start() {
    return dryRun
        .start()
        .thenCompose(
            error ->
                error.isPresent()
                    ? CompletableFuture.completedFuture(error)
                    : relays
                        .plan()
                        .thenCompose(draft -> relays.refine())
                        .thenApply(
                            tree -> {
                              List<ReplicationPlan.Hop> hops = new ArrayList<>();
                              addBelow(RelayTree.SOURCE, Duration.ZERO, hops);
                              result.accept(new Plan(List.copyOf(hops)));
                              return error;
                            }));
  }

  private void addBelow(int feeder, Duration feederDelay, List<ReplicationPlan.Hop> hops) {
    for (int site : relays.tree().childrenOf(feeder)) {
      Location destination = request.destinations().get(site - 1);
      Optional<Duration> rtt =
          relays.pathTo(site).map(path -> Duration.ofNanos(1000L * path.rttMicros()));
      Duration delay =
          feederDelay.plus(rtt.orElse(Duration.ZERO).multipliedBy(ROUND_TRIPS_PER_HOP));
      long bytes = bytesBySite.getOrDefault(destination.site(), 0L);
      long rate =
          Math.min(
              relays.tree().bytesPerSecond(site),
              request.limitBytesPerSecond().orElse(Long.MAX_VALUE));
      hops.add(
          new Hop(
              destination,
              feeder == RelayTree.SOURCE
                  ? Optional.empty()
                  : Optional.of(request.destinations().get(feeder - 1)),
              bytes,
              rate > 0 ? OptionalLong.of(rate) : OptionalLong.empty(),
              rtt,
              rate > 0
                  ? Optional.of(delay.plusMillis((long) (1000.0 * bytes / rate)))
                  : Optional.empty(),
              Optional.ofNullable(failureBySite.get(destination.site()))));
      addBelow(site, delay, hops);
    }
  }

  @Override
  public void stop(TransferException why) {
    dryRun.stop(why);
  }
}
