package org.enablegrid.transfer.internal.trial;

import io.netty.buffer.ByteBufAllocator;
import java.net.InetAddress;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.diagnosis.DiskSpeed;
import org.enablegrid.transfer.internal.diagnosis.FloodPlan;
import org.enablegrid.transfer.internal.diagnosis.Flow;
import org.enablegrid.transfer.internal.diagnosis.HostFacts;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.load.HostLoad;
import org.enablegrid.transfer.internal.local.DiskPool;
import org.enablegrid.transfer.internal.local.RateGate;
import org.enablegrid.transfer.internal.wire.Session;
import org.enablegrid.transfer.internal.wire.Trials;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;

/** This host's end of a session under trial, the same in a client and a server. */
public final class TrialHost implements TrialEnd {
  /**
   * What the session lends to its trials.
   *
   * @param memoryBytes the session's share for blocks
   * @param gate holds the noise to the site's total rate
   * @param address this end's
   */
  public record Bench(
      Session session,
      Loop loop,
      DiskPool pool,
      ByteBufAllocator allocator,
      LongSupplier memoryBytes,
      RateGate gate,
      boolean mayUseBbr,
      Supplier<InetAddress> address) {}

  /** A storage, as far as the caller may use it. */
  public record Disks(Storage storage, Permit permit) {}

  /** Passes if any of the verbs is allowed. */
  public interface Permit {
    void check(FilePath path, Grant.Verb... verbs) throws TransferException;
  }

  /** Where no controller sizes the blocks, they are as large as a fast stream needs. */
  private static final int UNTUNED_BLOCK_BYTES = (256 << 10) - Block.HEADROOM_BYTES;

  private final Bench bench;
  private final @Nullable Disks disks;
  private final Noise noise = new Noise();
  private final HostLoad load = new HostLoad();
  private @Nullable CompletableFuture<TrialDisk> opening;
  private @Nullable TrialDisk source;
  private @Nullable Drain drain;
  private CompletableFuture<?> flooding = CompletableFuture.completedFuture(null);
  private boolean closed;

  /**
   * @param disks null if none is to be used
   * @param tuned whether a controller drives the session
   */
  public TrialHost(Bench bench, @Nullable Disks disks, boolean tuned) {
    this.bench = bench;
    this.disks = disks;
    if (!tuned) {
      bench.session.sendQueue().setBlockBytes(UNTUNED_BLOCK_BYTES);
    }
  }

  @Override
  public CompletableFuture<HostFacts> describe() {
    double busy = load.busy(System.nanoTime());
    return bench.pool.submit(
        bench.loop,
        () ->
            new HostFacts(
                ThisHost.tcp(),
                ThisHost.linkOf(bench.address.get()),
                busy,
                clockMicros(),
                bench.gate.maxBytesPerSecond()));
  }

  /** Since 1970. */
  public static long clockMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  @Override
  public CompletableFuture<DiskSpeed> gaugeDisk(FilePath path, int millis) {
    return open(path)
        .thenCompose(
            disk ->
                new DiskGauge(disk, noise, () -> closed)
                    .measure(millis)
                    .thenApply(
                        speed -> {
                          source = speed.readBytesPerSecond() > 0 ? disk : null;
                          return speed;
                        }))
        .exceptionally(failure -> DiskSpeed.untested(Failures.describe(Failures.from(failure))));
  }

  @Override
  public CompletableFuture<Flow> flood(FloodPlan plan) {
    return flood(Trials.CLIENT_NOISE, plan);
  }

  /** Sends the noise as this handle's blocks. A disk that could not be read is left out. */
  public CompletableFuture<Flow> flood(int handle, FloodPlan plan) {
    if (!flooding.isDone() || closed) {
      return refused("one trial at a time");
    }
    CompletableFuture<Flow> flow =
        new Flood(bench, noise, handle, plan, plan.fromDisk() ? source : null).start();
    flooding = flow;
    return flow;
  }

  @Override
  public CompletableFuture<?> store(FilePath path) {
    return open(path).thenAccept(disk -> drain = new Drain(bench.loop, disk));
  }

  /** Takes ownership of the block. */
  public void arrived(Block block) {
    if (drain == null || closed) {
      block.release();
    } else {
      drain.add(block);
    }
  }

  @Override
  public CompletableFuture<Long> endStore() {
    return drain == null ? refused("nothing is being stored") : drain.end();
  }

  private CompletableFuture<TrialDisk> open(FilePath path) {
    Disks allowed = disks;
    if (allowed == null) {
      return refused("no directory was named");
    }
    if (opening != null || closed) {
      return refused("one disk for each session");
    }
    CompletableFuture<TrialDisk> disk =
        bench.pool.submit(bench.loop, () -> new TrialDisk(bench, allowed, path));
    opening = disk;
    return disk.thenCompose(
        opened ->
            closed ? refused("the session has ended") : CompletableFuture.completedFuture(opened));
  }

  private static <T> CompletableFuture<T> refused(String why) {
    return CompletableFuture.failedFuture(
        new TransferException(TransferException.Code.INVALID, why));
  }

  /** Completes when the scratch file is gone. */
  public CompletableFuture<?> close() {
    closed = true;
    flooding.cancel(false);
    if (drain != null) {
      drain.end();
    }
    return opening == null
        ? CompletableFuture.completedFuture(null)
        : opening.thenCompose(TrialDisk::close);
  }
}
