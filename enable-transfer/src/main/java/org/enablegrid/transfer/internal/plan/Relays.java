package org.enablegrid.transfer.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.relay.PathMap;
import org.enablegrid.transfer.internal.relay.RelayTree;
import org.enablegrid.transfer.internal.remote.block.Scout;
import org.enablegrid.transfer.internal.remote.block.SiteControl;
import org.enablegrid.transfer.internal.wire.Feeding;
import org.enablegrid.transfer.internal.wire.Order;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferRequest;

/**
 * The relays of one replication: it surveys the paths among the sites, plans, and tells each site
 * where to fetch. Sites are numbered as in {@link RelayTree}. Lives on the loop.
 */
final class Relays {
  /** No step waits longer for one site, so that a dead one delays the others by little. */
  private static final long STEP_NANOS = 4_500_000_000L;

  /** For a destination that cannot connect to the source, which will then try the other way. */
  private static final PathMap.Link UNSEEN = new PathMap.Link(1_000_000, 0);

  private final Endpoints endpoints;
  private final List<TransferRequest> legs;
  private final PathMap paths;
  private final Map<Integer, Site> granted = new HashMap<>();
  private RelayTree tree;

  Relays(Endpoints endpoints, List<TransferRequest> legs) {
    this.endpoints = endpoints;
    this.legs = legs;
    this.paths = new PathMap(legs.size() + 1);
    this.tree = new RelayTree(paths);
  }

  /** Plans from every round trip, and the rates that the sites remember. */
  CompletableFuture<RelayTree> plan() {
    List<CompletableFuture<?>> steps = new ArrayList<>(List.of(renewGrants()));
    Map<List<Integer>, Report.Reach> found = new HashMap<>();
    for (int to = 1; to < paths.sites(); to++) {
      for (int from = 0; from < paths.sites(); from++) {
        List<Integer> pair = List.of(from, to);
        if (from != to) {
          steps.add(
              survey(from, to, false)
                  .thenAcceptAsync(reach -> found.put(pair, reach), endpoints.loop()));
        }
      }
    }
    return step(steps)
        .thenApply(
            surveyed -> {
              found.forEach((pair, reach) -> note(pair.get(0), pair.get(1), reach));
              return replan();
            });
  }

  private RelayTree replan() {
    tree = new RelayTree(paths);
    return tree;
  }

  /** The rate at which the source could feed a site itself, measured if need be; 0 if unknown. */
  CompletableFuture<Long> rateFromSource(int site) {
    return survey(RelayTree.SOURCE, site, true).thenApply(Report.Reach::bytesPerSecond);
  }

  /**
   * Measures the plan's unknown paths, all at once, as each link is in one or two. Then plans
   * again.
   */
  CompletableFuture<RelayTree> refine() {
    List<CompletableFuture<?>> steps = new ArrayList<>();
    for (int site = 1; site < paths.sites(); site++) {
      int to = site;
      int from = tree.parentOf(to);
      if (paths
          .get(from, to)
          .filter(path -> path.bytesPerSecond() == 0 && !path.equals(UNSEEN))
          .isPresent()) {
        steps.add(
            survey(from, to, true)
                .thenAcceptAsync(reach -> note(from, to, reach), endpoints.loop()));
      }
    }
    return step(steps).thenApply(measured -> replan());
  }

  private CompletableFuture<Report.Reach> survey(int from, int to, boolean measure) {
    Site site = siteOf(to).orElseThrow();
    Site feeder = siteOf(from).orElse(null);
    if (feeder == null) {
      return new Scout(endpoints.workshop().dialling()).survey(site, Direction.SEND, measure);
    }
    SiteControl control = endpoints.control(site);
    return measure && granted.containsKey(from)
        ? control.measure(granted.get(from))
        : control.survey(feeder);
  }

  /** A site that gave no grant is down, or refuses our token. */
  private void note(int from, int to, Report.Reach reach) {
    if (granted.containsKey(to) && (reach.connects() || from == RelayTree.SOURCE)) {
      paths.put(
          from,
          to,
          reach.connects() ? new PathMap.Link(reach.rttMicros(), reach.bytesPerSecond()) : UNSEEN);
    }
  }

  CompletableFuture<?> renewGrants() {
    List<CompletableFuture<?>> steps = new ArrayList<>();
    for (int number = 0; number < paths.sites(); number++) {
      int site = number;
      TransferRequest leg = legs.get(Math.max(0, site - 1));
      List<Grant.Scope> scopes =
          site == RelayTree.SOURCE
              ? GrantScopes.ofSources(leg, leg.sources())
              : GrantScopes.ofRelay(leg);
      siteOf(site)
          .ifPresent(
              known ->
                  steps.add(
                      endpoints
                          .granted(known, scopes)
                          .thenAccept(grant -> granted.put(site, grant))));
    }
    return step(steps);
  }

  /** Tells a site its relays as they stand. One that does not hear it fetches from the source. */
  CompletableFuture<?> feed(int site) {
    TransferRequest leg = legs.get(site - 1);
    List<Feeding.Relay> relays =
        tree.relaysOf(site).stream()
            .filter(granted::containsKey)
            .map(
                relay ->
                    new Feeding.Relay(
                        requireNonNull(granted.get(relay)),
                        legs.get(relay - 1).destination().sitePath()))
            .toList();
    String transferId =
        Delegation.suits(endpoints.workshop(), leg) ? Order.idOf(leg) : endpoints.transferId();
    Feeding feeding =
        new Feeding(
            transferId,
            leg.destination().sitePath(),
            leg.encrypted(),
            leg.limitBytesPerSecond().orElse(0),
            relays);
    CompletableFuture<?> told = endpoints.control(siteOf(site).orElseThrow()).feed(feeding);
    return step(relays.isEmpty() ? List.of() : List.of(told));
  }

  RelayTree tree() {
    return tree;
  }

  /** Empty for a site that did not answer, or cannot connect to its feeder. */
  Optional<PathMap.Link> pathTo(int site) {
    return paths.get(tree.parentOf(site), site).filter(path -> !path.equals(UNSEEN));
  }

  private Optional<Site> siteOf(int site) {
    return endpoints
        .workshop()
        .siteOf(
            site == RelayTree.SOURCE
                ? legs.get(0).sources().get(0)
                : legs.get(site - 1).destination());
  }

  /** Completes on the loop when all have ended, in whatever way, or their time is up. */
  private CompletableFuture<?> step(List<CompletableFuture<?>> parts) {
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    ScheduledFuture<?> limit = endpoints.loop().after(STEP_NANOS, () -> over.complete(false));
    CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
        .whenCompleteAsync(
            (all, failure) -> {
              limit.cancel(false);
              over.complete(true);
            },
            endpoints.loop());
    return over;
  }
}
