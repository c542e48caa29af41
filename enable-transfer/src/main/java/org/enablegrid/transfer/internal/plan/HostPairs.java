package org.enablegrid.transfer.internal.plan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Carrier;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.remote.block.BlockEndpoint;
import org.enablegrid.transfer.internal.remote.block.SiblingCarrier;
import org.enablegrid.transfer.internal.remote.block.Stripe;
import org.enablegrid.transfer.internal.stripe.DirectLoad;
import org.enablegrid.transfer.internal.stripe.StripedSource;
import org.enablegrid.transfer.internal.stripe.Stripes;
import org.enablegrid.transfer.internal.wire.Carriage;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the hosts of a copy's two ends, so that each host is in a pair: M hosts and N make max(M,
 * N). This host comes first. It carries for its own pairs, and asks its siblings to for theirs.
 */
final class HostPairs {
  /** Opens this host's end once more. */
  interface Opener {
    Endpoint open(ReadPace pace) throws IOException;
  }

  /** A pair of this host's, which needs the files at this end. */
  private interface Pending {
    Carrier open(Opener here) throws IOException;
  }

  private record Own(DirectLoad.From from, DirectLoad.To to, Runnable connect) implements Carrier {
    @Override
    public void prepare() {
      connect.run();
    }

    @Override
    public Load open(Job job, Events events) {
      return new DirectLoad(from, to, job, events);
    }
  }

  private final Endpoints endpoints;
  private final TransferRequest request;
  private final Stripes stripes;
  private final List<Pending> pairs = new ArrayList<>();

  /**
   * On the loop. Starts to connect to the siblings.
   *
   * @param sink the destination, if it is another site
   */
  HostPairs(
      Endpoints endpoints,
      TransferRequest request,
      @Nullable BlockEndpoint sink,
      Consumer<TransferException> onLeftOut) {
    this.endpoints = endpoints;
    this.request = request;
    this.stripes =
        new Stripes(endpoints.loop(), request.limitBytesPerSecond().orElse(0), onLeftOut);
    Workshop workshop = endpoints.workshop();
    List<Site> siblings = workshop.home() == null ? List.of() : workshop.home().siblings();
    Optional<Site> source = workshop.siteOf(request.sources().get(0));
    if (sink != null && source.isEmpty()) {
      List<Stripe> hosts = endpoints.stripesOf(sink);
      pairUp(
          siblings,
          workshop.siteOf(request.destination()).orElseThrow(),
          true,
          (peer, index) -> sendingTo(hosts.get(index)));
    } else if (sink == null && source.isPresent() && !siblings.isEmpty()) {
      pairUp(siblings, source.get(), false, (peer, index) -> fetchingFrom(peer));
    }
  }

  private void pairUp(
      List<Site> siblings, Site far, boolean sending, BiFunction<Site, Integer, Pending> own) {
    List<BlockEndpoint> controls =
        siblings.stream()
            .map(site -> endpoints.remote(site, Terms.Flow.NONE, null, tuning -> {}))
            .toList();
    int nearHosts = 1 + siblings.size();
    for (int pair = 0; pair < Math.max(nearHosts, far.hosts().size()); pair++) {
      int farIndex = pair % far.hosts().size();
      Site peer = Site.of(far.name(), List.of(far.hosts().get(farIndex)), far.token());
      if (pair % nearHosts == 0) {
        pairs.add(own.apply(peer, farIndex));
      } else {
        Carrier carrier =
            new SiblingCarrier(
                controls.get(pair % nearHosts - 1), Carriage.of(peer, sending, request));
        pairs.add(here -> carrier);
      }
    }
  }

  /** Each host has a reader of its own, so that a slow one holds up no other. */
  private static Pending sendingTo(Stripe host) {
    return here -> new Own(here.open(host.pace())::read, host::join, host::connect);
  }

  private Pending fetchingFrom(Site peer) {
    BlockEndpoint there = endpoints.remote(peer, Terms.Flow.TO_DIALLER, request, tuning -> {});
    return here -> new Own(there::read, here.open(ReadPace.local(0))::join, () -> {});
  }

  /** Blocks. The source, with its large files going by the pairs if there are several. */
  Endpoint striped(Endpoint source, Opener here) throws IOException {
    if (pairs.size() < 2) {
      return source;
    }
    List<Carrier> carriers = new ArrayList<>();
    for (Pending pair : pairs) {
      carriers.add(pair.open(here));
    }
    return new StripedSource(stripes, source, carriers);
  }
}
