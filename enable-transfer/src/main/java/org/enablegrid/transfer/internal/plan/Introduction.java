package org.enablegrid.transfer.internal.plan;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.OutOfReach;
import org.enablegrid.transfer.internal.wire.Order;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;

/**
 * Finds which of a request's two sites can connect to the other, and gets it a grant from that
 * other. The destination is preferred, as then nobody else may write there. Lives on the loop.
 */
final class Introduction {
  private final Endpoints endpoints;
  private final TransferRequest request;
  private final Site source;
  private final Site destination;

  Introduction(Endpoints endpoints, TransferRequest request) {
    this.endpoints = endpoints;
    this.request = request;
    this.source = siteOf(request.sources().get(0));
    this.destination = siteOf(request.destination());
  }

  CompletableFuture<Order> order() {
    if (source.name().equals(destination.name())) {
      return pull(CompletableFuture.completedFuture(List.of()));
    }
    CompletableFuture<List<Site>> grant =
        endpoints
            .granted(source, GrantScopes.ofSources(request, request.sources()))
            .thenApply(List::of);
    CompletableFuture<Order> order =
        endpoints
            .control(destination)
            .survey(source)
            .thenCompose(reach -> reach.connects() ? pull(grant) : push(reach));
    // What is wrong with the source need not wait for the survey's time to run out.
    grant.exceptionally(
        failure -> {
          order.completeExceptionally(failure);
          return List.of();
        });
    return order;
  }

  private CompletableFuture<Order> pull(CompletableFuture<List<Site>> peers) {
    return peers.thenApply(granted -> new Order(destination.name(), granted, request));
  }

  private CompletableFuture<Order> push(Report.Reach inward) {
    return endpoints
        .control(source)
        .survey(destination)
        .thenCompose(
            outward ->
                outward.connects()
                    ? withKnownDestination()
                    : CompletableFuture.failedFuture(apart(inward, outward)))
        .thenCompose(
            exact ->
                endpoints
                    .granted(destination, GrantScopes.ofDestination(exact))
                    .thenApply(granted -> new Order(source.name(), List.of(granted), exact)));
  }

  /** Knowing that it is a directory narrows the grant to the names that land in it. */
  private CompletableFuture<TransferRequest> withKnownDestination() {
    Location target = request.destination();
    if (target.isDirectory()) {
      return CompletableFuture.completedFuture(request);
    }
    return endpoints
        .control(destination)
        .stat(target.sitePath())
        .thenApply(
            found ->
                found.filter(info -> info.kind() == FileInfo.Kind.DIRECTORY).isPresent()
                    ? Reroute.to(request, target.asDirectory())
                    : request);
  }

  private TransferException apart(Report.Reach inward, Report.Reach outward) {
    return OutOfReach.failure(
        destination.name(),
        destination.name()
            + " cannot connect to "
            + source.name()
            + " ("
            + inward.problem()
            + "), nor "
            + source.name()
            + " to "
            + destination.name()
            + " ("
            + outward.problem()
            + "); open one way, or send the data through this host with --via-client",
        null);
  }

  private Site siteOf(Location location) {
    return endpoints.workshop().siteOf(location).orElseThrow();
  }
}
