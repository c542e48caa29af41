package org.enablegrid.transfer.internal.plan;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.OutOfReach;
import org.enablegrid.transfer.internal.engine.Tally;
import org.enablegrid.transfer.internal.engine.Totals;
import org.enablegrid.transfer.internal.relay.Pace;
import org.enablegrid.transfer.internal.relay.RelayTree;
import org.enablegrid.transfer.internal.wire.Orders;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;

/**
 * One source to several sites. Each gets an ordinary copy, its leg, whose bytes {@link Relays}
 * sends another way. A site that falls behind or fails is taken out from among the relays.
 */
final class Replication implements Work {
  private static final int TICKS_PER_SECOND = 10;
  private static final long LARGE_FILE_BYTES = 1 << 20;
  private static final long RENEW_SECONDS = Orders.GRANT_LIFE.toSeconds() / 3;

  private final Endpoints endpoints;
  private final TransferRequest request;
  private final Tally tally;
  private final Relays relays;
  private final List<Leg> legs = new ArrayList<>();
  private final CompletableFuture<Optional<TransferException>> done = new CompletableFuture<>();
  private @Nullable TransferException stopped;
  private boolean routed;
  private boolean sourceSurveyed;
  private long ticks;

  Replication(Endpoints endpoints, TransferRequest request, Tally tally) {
    this.endpoints = endpoints;
    this.request = request;
    this.tally = tally;
    List<TransferRequest> copies =
        request.destinations().stream().map(each -> Reroute.to(request, each)).toList();
    copies.forEach(copy -> legs.add(new Leg(legs.size() + 1, copy)));
    this.relays = new Relays(endpoints, copies);
  }

  @Override
  public CompletableFuture<Optional<TransferException>> start() {
    if (request.dryRun()) {
      legs.forEach(Leg::start);
    } else {
      endpoints.loop().when(relays.plan(), tree -> route(), this::stop);
    }
    return done;
  }

  /** Each leg starts once its site knows where to fetch. */
  private void route() {
    routed = stopped == null;
    if (routed) {
      for (Leg leg : legs) {
        endpoints.loop().when(relays.feed(leg.site), fed -> leg.start(), this::stop);
      }
    }
  }

  @Override
  public void tick() {
    count();
    if (routed && stopped == null && ++ticks % TICKS_PER_SECOND == 0) {
      long foundBytes = legs.stream().mapToLong(leg -> leg.totals().bytesFound()).max().orElse(0);
      legs.forEach(
          leg ->
              leg.pace.sample(
                  leg.totals(),
                  leg.feeder().map(feeder -> feeder.pace.doneBytes()).orElse(foundBytes)));
      legs.forEach(Leg::checkPace);
      if (ticks / TICKS_PER_SECOND % RENEW_SECONDS == 0) {
        relays.renewGrants().thenRun(this::feedAll);
      }
    }
  }

  private void count() {
    legs.forEach(leg -> leg.counts.publish());
    tally.mirror(Totals.sum(legs.stream().map(Leg::totals).toList()));
  }

  private void feedAll() {
    legs.stream()
        .filter(leg -> !leg.ended && stopped == null)
        .forEach(leg -> relays.feed(leg.site));
  }

  @Override
  public void stop(TransferException why) {
    stopped = stopped == null ? why : stopped;
    legs.forEach(leg -> leg.stop(why));
  }

  private void legEnded() {
    if (legs.stream().allMatch(leg -> leg.ended)) {
      count();
      done.complete(Optional.ofNullable(stopped));
    }
  }

  /** The copy to one destination. */
  private final class Leg implements TransferListener {
    private final int site;
    private final TransferRequest copy;
    private final Tally counts = new Tally(this);
    private final Pace pace = new Pace();
    private @Nullable Work work;

    /** For a site that the source feeds: the rate at which it could feed the next instead. */
    private long rivalBytesPerSecond;

    private boolean bypassed;
    private boolean ended;

    Leg(int site, TransferRequest copy) {
      this.site = site;
      this.copy = copy;
    }

    void start() {
      if (!ended) {
        work = Work.of(endpoints, copy, counts);
        endpoints.loop().when(work.start(), this::end, failure -> end(Optional.of(failure)));
      }
    }

    void stop(TransferException why) {
      if (work == null) {
        end(Optional.of(why));
      } else if (!ended) {
        work.stop(why);
      }
    }

    private void end(Optional<TransferException> error) {
      if (ended) {
        return;
      }
      ended = true;
      if (error.isPresent() && !error.get().equals(stopped)) {
        counts.failed(
            new Report.FileEnded(
                FilePath.ROOT,
                copy.sources().get(0),
                copy.destination(),
                FileResult.Outcome.FAILED,
                0,
                error,
                Optional.empty(),
                false));
      }
      if (error.isPresent() && stopped == null) {
        bypass("its copy has failed");
      }
      legEnded();
    }

    Progress totals() {
      return counts.published();
    }

    Optional<Leg> feeder() {
      int parent = relays.tree().parentOf(site);
      return parent == RelayTree.SOURCE ? Optional.empty() : Optional.of(legs.get(parent - 1));
    }

    void checkPace() {
      if (ended) {
        return;
      }
      Leg feeder = feeder().orElse(null);
      if (pace.isStalled()) {
        bypass("it has stalled");
      } else if (feeder != null
          ? pace.lagsBehind(feeder.pace)
          : pace.lagsBehind(rivalBytesPerSecond, totals().bytesFound())) {
        bypass("it is slower than the others");
      } else if (feeder == null && pace.isUnderWay()) {
        surveyRival();
      }
    }

    /**
     * If the first site of a chain is slow, none falls behind, and only a measurement shows it. It
     * is made once, as the source's disk may be at fault; small files and a limit would be.
     */
    private void surveyRival() {
      List<Integer> fed = relays.tree().childrenOf(site);
      boolean linkBound =
          copy.limitBytesPerSecond().isEmpty()
              && totals().bytesFound() > LARGE_FILE_BYTES * totals().filesFound();
      if (!sourceSurveyed && linkBound && !fed.isEmpty()) {
        sourceSurveyed = true;
        endpoints
            .loop()
            .when(
                relays.rateFromSource(fed.get(0)),
                rate -> rivalBytesPerSecond = rate,
                unmeasured -> {});
      }
    }

    private void bypass(String reason) {
      if (routed && !bypassed) {
        tally.bypassed(copy.destination(), reason);
      }
      // Only once for slowness, or two slow sites would trade places for ever.
      if (routed && (!bypassed || ended)) {
        bypassed = true;
        legs.stream()
            .filter(leg -> relays.tree().relaysOf(leg.site).contains(site))
            .forEach(leg -> leg.pace.rerouted());
        relays.tree().bypass(site);
        feedAll();
      }
    }

    @Override
    public void fileEnded(FileResult result) {
      tally.announce(result);
    }

    @Override
    public void retrying(TransferException cause, Duration delay) {
      tally.retrying(cause, delay);
      if (OutOfReach.siteOf(cause).equals(copy.destination().site())) {
        bypass("it is out of reach");
      }
    }

    @Override
    public void tuned(Tuning tuning) {
      if (feeder().isEmpty()) {
        tally.tuned(tuning);
      }
    }
  }
}
