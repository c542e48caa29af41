package org.enablegrid.transfer.internal.plan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Carrier;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Source;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.remote.block.BlockEndpoint;
import org.enablegrid.transfer.internal.remote.block.Stripe;
import org.enablegrid.transfer.internal.stripe.DirectLoad;
import org.enablegrid.transfer.internal.stripe.StripedSource;
import org.enablegrid.transfer.internal.stripe.Stripes;
import org.enablegrid.transfer.model.TransferRequest;

/** Sends local files through all the hosts of a site. */
final class StripedUpload {
  /** Opens the source once more. */
  interface Opener {
    Endpoint open(ReadPace pace) throws IOException;
  }

  private record ToHost(Source source, Stripe host) implements Carrier {
    @Override
    public void prepare() {
      host.connect();
    }

    @Override
    public Load open(Job job, Events events) {
      return new DirectLoad(source::read, host::join, job, events);
    }

    @Override
    public String toString() {
      return host.toString();
    }
  }

  private final List<Stripe> hosts;
  private final Stripes stripes;

  StripedUpload(Endpoints endpoints, BlockEndpoint site, TransferRequest request) {

    this.hosts = endpoints.stripesOf(site);
    this.stripes = new Stripes(endpoints.loop(), request.limitBytesPerSecond().orElse(0));
  }

  /** Blocks. Each host has a reader of its own, so that a slow one holds up no other. */
  Endpoint from(Opener readers, Endpoint plain) throws IOException {
    if (hosts.size() == 1) {
      return plain;
    }
    List<Carrier> carriers = new ArrayList<>();
    for (Stripe host : hosts) {
      carriers.add(new ToHost(readers.open(host.pace()), host));
    }
    return new StripedSource(stripes, plain, carriers);
  }
}
