package org.enablegrid.transfer.internal.remote.block;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.enablegrid.transfer.internal.diagnosis.DiskSpeed;
import org.enablegrid.transfer.internal.diagnosis.FloodPlan;
import org.enablegrid.transfer.internal.diagnosis.Flow;
import org.enablegrid.transfer.internal.diagnosis.HostFacts;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.local.RateGate;
import org.enablegrid.transfer.internal.local.SharedRate;
import org.enablegrid.transfer.internal.trial.TrialEnd;
import org.enablegrid.transfer.internal.trial.TrialHost;
import org.enablegrid.transfer.internal.wire.Trials;
import org.enablegrid.transfer.model.FilePath;
import org.jspecify.annotations.Nullable;

/** Both ends of one session under trial. Lives on the loop. */
public final class SiteTrials {
  private final ClientSession session;
  private final Trials requests;
  private final TrialHost local;
  private final CompletableFuture<Void> lost = new CompletableFuture<>();

  /**
   * @param disks null if this host's are not to be used
   * @param siteRate sending faster would only fill the site's memory, and measure that
   */
  public SiteTrials(
      BlockEndpoint endpoint,
      Dialling dialling,
      Loop loop,
      TrialHost.@Nullable Disks disks,
      SharedRate siteRate,
      boolean tuned,
      boolean mayUseBbr) {
    this.session = endpoint.session();
    this.requests = new Trials.Writer(session.session()::send);
    this.local =
        new TrialHost(
            new TrialHost.Bench(
                session.session(),
                loop,
                dialling.blocking,
                dialling.network.allocator(),
                () -> dialling.shares.memoryBytes(session.host()),
                new RateGate(loop, siteRate),
                mayUseBbr,
                session::localAddress),
            disks,
            tuned);
    session.putOnTrial();
    new RemoteHandle(session, lost::completeExceptionally) {};
  }

  /** It can describe itself only once the site has answered. */
  public TrialHost local() {
    return local;
  }

  public TrialEnd remote() {
    return new Remote();
  }

  /** Fails when the session does, which the local end would not notice. */
  public CompletableFuture<Void> lost() {
    return lost;
  }

  private <T> CompletableFuture<T> ask(Class<T> type, IntConsumer request) {
    return new Question<>(session, type) {
      @Override
      public void block(Block block) {
        local.arrived(block);
      }
    }.ask(request);
  }

  private final class Remote implements TrialEnd {
    @Override
    public CompletableFuture<HostFacts> describe() {
      return ask(HostFacts.class, requests::describe);
    }

    @Override
    public CompletableFuture<DiskSpeed> gaugeDisk(FilePath path, int millis) {
      return ask(DiskSpeed.class, handle -> requests.gaugeDisk(handle, path, millis));
    }

    @Override
    public CompletableFuture<Flow> flood(FloodPlan plan) {
      return ask(Flow.class, handle -> requests.flood(handle, plan));
    }

    @Override
    public CompletableFuture<?> store(FilePath path) {
      return ask(Long.class, handle -> requests.store(handle, path));
    }

    @Override
    public CompletableFuture<Long> endStore() {
      return ask(Long.class, requests::endStore);
    }
  }
}
