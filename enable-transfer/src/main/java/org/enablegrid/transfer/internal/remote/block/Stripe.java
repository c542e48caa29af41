package org.enablegrid.transfer.internal.remote.block;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.wire.SendQueue;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.Site;
import org.jspecify.annotations.Nullable;

/**
 * One host of a site, with a session and so a controller of its own. That is the endpoint's session
 * while the endpoint is at this host; another is begun only when it is needed.
 */
public final class Stripe {
  private final Dialling dialling;
  private final Loop loop;
  private final Site site;
  private final HostPort host;
  private final Purpose purpose;
  private final Supplier<ClientSession> ofEndpoint;
  private final MemoryBudget sendMemory;
  private volatile ClientSession inUse;
  private @Nullable ClientSession own;

  Stripe(
      Dialling dialling,
      Loop loop,
      Site site,
      HostPort host,
      Purpose purpose,
      Supplier<ClientSession> ofEndpoint) {
    this.dialling = dialling;
    this.loop = loop;
    this.site = site;
    this.host = host;
    this.purpose =
        new Purpose(
            purpose.flow(),
            purpose.request(),
            purpose.transferId(),
            purpose.transferDescription(),
            tuning -> {});
    this.ofEndpoint = ofEndpoint;
    this.inUse = ofEndpoint.get();
    this.sendMemory =
        new MemoryBudget(
            () -> Math.min(dialling.shares.memoryBytes(host), queue().wantedMemoryBytes()));
  }

  /** How fast a local source should make blocks for this host. */
  public ReadPace pace() {
    return new ReadPace(sendMemory, () -> queue().blockBytes(), 0, purpose.isInTheClear());
  }

  private SendQueue queue() {
    return inUse.session().sendQueue();
  }

  /** Starts to connect, if need be. */
  public void connect() {
    ClientSession main = ofEndpoint.get();
    if (main.host().equals(host) && !main.hasEnded()) {
      inUse = main;
      return;
    }
    if (own == null || own.hasEnded()) {
      own = new ClientSession(dialling, loop, site, host, purpose);
    }
    inUse = own;
  }

  /** As {@link Sink#join}. */
  public SinkFile join(FileInfo file, String mark, SinkFile.Events events) {
    connect();
    return new RemoteSinkFile(inUse, file, mark, events);
  }

  public CompletableFuture<Void> close() {
    return own == null ? CompletableFuture.completedFuture(null) : own.close();
  }
}
