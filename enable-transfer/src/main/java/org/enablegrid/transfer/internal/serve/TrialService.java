package org.enablegrid.transfer.internal.serve;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.diagnosis.FloodPlan;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.local.RateGate;
import org.enablegrid.transfer.internal.trial.TrialHost;
import org.enablegrid.transfer.internal.wire.MalformedFrameException;
import org.enablegrid.transfer.internal.wire.Measured;
import org.enablegrid.transfer.internal.wire.Replies;
import org.enablegrid.transfer.internal.wire.Reply;
import org.enablegrid.transfer.internal.wire.Session;
import org.enablegrid.transfer.internal.wire.Terms;
import org.enablegrid.transfer.internal.wire.Trials;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Takes a server's part in the trials of {@code egrid doctor}. Lives on the loop. */
final class TrialService implements Trials {
  /** A client asks for a few things at a time, so only a broken one gets here. */
  private static final int MAX_UNANSWERED = 16;

  private static final long SCRATCH_BYTES = 256 << 20;

  private final TrialHost.Bench bench;
  private final TrialHost.Disks disks;
  private final Rights rights;
  private final boolean tuned;
  private @Nullable TrialHost host;
  private int unanswered;
  private boolean closed;

  TrialService(
      Serving serving,
      LongSupplier memoryBytes,
      Session session,
      Loop loop,
      Rights rights,
      InetAddress local,
      Terms terms) {
    this.bench =
        new TrialHost.Bench(
            session,
            loop,
            serving.pool(),
            serving.network().allocator(),
            memoryBytes,
            new RateGate(loop, serving.guards().rate()),
            serving.kernel().allowedCongestion().contains("bbr"),
            () -> local);
    this.disks =
        new TrialHost.Disks(
            requireNonNull(serving.storage()),
            (path, verbs) -> permit(serving, rights, path, verbs));
    this.rights = rights;
    this.tuned = terms.flow() != Terms.Flow.NONE;
  }

  /** Blocks. The scratch file must fit above the floor of free space. */
  private static void permit(Serving serving, Rights rights, FilePath path, Grant.Verb... verbs)
      throws TransferException {
    rights.check(path, verbs);
    long floorBytes = serving.guards().minFreeBytes();
    boolean writes = List.of(verbs).equals(List.of(Grant.Verb.CREATE));
    if (writes && floorBytes > 0 && freeBytes(serving, path) - SCRATCH_BYTES < floorBytes) {
      throw new TransferException(
          TransferException.Code.NO_SPACE, "the site's disk is near its floor of free space");
    }
  }

  private static long freeBytes(Serving serving, FilePath path) throws TransferException {
    try {
      return requireNonNull(serving.storage()).freeBytes(path).orElse(Long.MAX_VALUE);
    } catch (IOException e) {
      throw Failures.from(e);
    }
  }

  /** A trial holds its streams back on purpose, so its session says nothing of the path. */
  boolean hasRun() {
    return host != null;
  }

  @Override
  public void describe(int handle) {
    answer(handle, TrialHost::describe, Measured::described);
  }

  @Override
  public void gaugeDisk(int handle, FilePath path, int millis) {
    answer(handle, end -> end.gaugeDisk(path, millis), Measured::gauged);
  }

  @Override
  public void flood(int handle, FloodPlan plan) {
    answer(handle, end -> end.flood(handle, plan), Measured::flooded);
  }

  @Override
  public void store(int handle, FilePath path) {
    answer(handle, end -> end.store(path).thenApply(open -> 0L), Measured::storedAt);
  }

  @Override
  public void endStore(int handle) {
    answer(handle, TrialHost::endStore, Measured::storedAt);
  }

  /** Takes ownership of the block. */
  void arrived(Block block) {
    bench.gate().admit(block, () -> closed, this::take);
  }

  private void take(Block block) {
    if (host == null) {
      block.release();
    } else {
      host.arrived(block);
    }
  }

  private <T> void answer(
      int handle,
      Function<TrialHost, CompletableFuture<T>> work,
      BiFunction<Integer, T, byte[]> toFrame) {
    if (++unanswered > MAX_UNANSWERED) {
      throw new MalformedFrameException("more than " + MAX_UNANSWERED + " trials at once");
    }
    Reply replies = new Replies(bench.session(), handle, last -> unanswered--);
    try {
      rights.checkInForce();
    } catch (TransferException expired) {
      replies.failed(expired);
      return;
    }
    if (host == null) {
      host = new TrialHost(bench, disks, tuned);
    }
    bench
        .loop()
        .when(
            work.apply(host),
            value -> {
              unanswered--;
              bench.session().send(toFrame.apply(handle, value));
            },
            replies::failed);
  }

  CompletableFuture<?> close() {
    closed = true;
    CompletableFuture<?> gone =
        host == null ? CompletableFuture.completedFuture(null) : host.close();
    bench.gate().close();
    return gone;
  }
}
