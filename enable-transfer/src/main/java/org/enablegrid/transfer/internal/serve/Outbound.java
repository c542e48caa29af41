package org.enablegrid.transfer.internal.serve;

import java.net.InetAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.enablegrid.Enable;
import org.enablegrid.model.Advice;
import org.enablegrid.model.AdviceRequest;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Observation;
import org.enablegrid.transfer.internal.remote.block.Dialling;
import org.enablegrid.transfer.internal.remote.block.PathMemory;
import org.enablegrid.transfer.internal.remote.block.Shares;
import org.enablegrid.transfer.internal.remote.foreign.Access;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;

/** A server as a client of other sites. Thread-safe. */
public final class Outbound implements PathMemory, AutoCloseable {
  private static final int MAX_COPIES = 256;

  private final Semaphore copies = new Semaphore(MAX_COPIES);
  private final Serving serving;
  private final Shares shares = Shares.ofClient();
  private final Enable measurements = Enable.create();

  Outbound(Serving serving) {
    this.serving = serving;
  }

  /** For one piece of work, which closes it, and with it the grants that it has used. */
  Dialling newDialling() {
    return new Dialling(serving.network(), serving.pool(), this, serving::kernel, null, shares);
  }

  /** Blocks. The site as this caller may have it dialled. */
  Site vet(Site site, Caller caller) throws TransferException {
    caller.rights().checkDialOut();
    try {
      return serving.dialPolicy().vet(site, caller.address());
    } catch (TransferException why) {
      throw noted(why, caller);
    }
  }

  /** How this caller may have URLs approached. Every address is vetted, redirects' too. */
  Access accessFor(Caller caller, Map<String, String> headers, boolean requiresChecksum)
      throws TransferException {
    caller.rights().checkDialOut();
    return new Access(
        serving.authorities(),
        headers,
        requiresChecksum,
        address -> {
          try {
            serving.dialPolicy().vet(address, caller.address());
          } catch (TransferException why) {
            throw noted(why, caller);
          }
        });
  }

  private static TransferException noted(TransferException refusal, Caller caller) {
    caller.rights().trail().note("dial", "", refusal);
    return refusal;
  }

  /** Counts a third-party copy, until the result is run. */
  Runnable admitCopy() throws TransferException {
    if (!copies.tryAcquire()) {
      throw new TransferException(
          TransferException.Code.UNREACHABLE,
          "the server runs " + MAX_COPIES + " copies already; try again later");
    }
    return copies::release;
  }

  @Override
  public Optional<Advice> known(InetAddress local, InetAddress remote, Direction direction) {
    return serving
        .advice()
        .known(local, remote, direction)
        .filter(advice -> advice.bottleneckBitsPerSecond().isPresent())
        .or(() -> measurements.known(local, remote, direction));
  }

  @Override
  public void report(Observation observation) {
    serving.advice().report(observation);
  }

  @Override
  public Advice advise(AdviceRequest request) {
    return measurements.advise(request);
  }

  @Override
  public void close() {
    measurements.close();
  }
}
