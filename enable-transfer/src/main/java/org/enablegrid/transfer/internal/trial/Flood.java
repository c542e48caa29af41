package org.enablegrid.transfer.internal.trial;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.transfer.internal.diagnosis.FloodPlan;
import org.enablegrid.transfer.internal.diagnosis.Flow;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.wire.DataStream;
import org.jspecify.annotations.Nullable;

/** Keeps a session's streams busy for one trial, and measures them. Lives on the loop. */
final class Flood {
  private static final long SAMPLE_NANOS = 20_000_000;
  private static final int SPARE_BLOCKS = 4;
  private static final long LEAST_READ_BYTES = 128 << 10;
  private static final long MOST_READ_BYTES = 16 << 20;

  private final TrialHost.Bench bench;
  private final Noise noise;
  private final int handle;
  private final FloodPlan plan;
  private final @Nullable TrialDisk source;
  private final FlowMeter meter;
  private final MemoryBudget memory;
  private final Set<DataStream> paced = new HashSet<>();
  private final CompletableFuture<Flow> result = new CompletableFuture<>();
  private volatile long aheadBytes;
  private boolean begun;
  private long endNanos;
  private long readBytes;
  private long sentBytes;
  private boolean reading;
  private boolean waiting;

  /**
   * @param source null to send from memory
   */
  Flood(
      TrialHost.Bench bench, Noise noise, int handle, FloodPlan plan, @Nullable TrialDisk source) {
    this.bench = bench;
    this.noise = noise;
    this.handle = handle;
    this.plan = plan;
    this.source = source;
    this.meter = new FlowMeter(bench.session());
    this.memory = new MemoryBudget(() -> aheadBytes);
  }

  /** The time counts from the first stream. Cancelling the result stops the flood. */
  CompletableFuture<Flow> start() {
    tick();
    return result;
  }

  private void tick() {
    if (result.isDone()) {
      return;
    }
    long nowNanos = System.nanoTime();
    List<DataStream> streams = bench.session().streams();
    if (!begun && !streams.isEmpty()) {
      begun = true;
      endNanos = nowNanos + plan.millis() * 1_000_000L;
    }
    if (begun) {
      streams.forEach(this::pace);
      meter.sample(nowNanos);
      if (nowNanos - endNanos >= 0) {
        // What is left over would count in the next trial.
        bench.session().sendQueue().discard();
        result.complete(meter.sum());
        return;
      }
      long wantedBytes = (2L * streams.size() + SPARE_BLOCKS) * blockBytes();
      aheadBytes = Math.min(wantedBytes, bench.memoryBytes().getAsLong());
      fill();
    }
    bench.loop().after(SAMPLE_NANOS, this::tick);
  }

  private void pace(DataStream stream) {
    if (plan.pacedBytesPerSecond() > 0 && paced.add(stream)) {
      if (bench.mayUseBbr()) {
        SocketTuner.setCongestion(stream.channel(), "bbr");
      }
      SocketTuner.setPacing(stream.channel(), plan.pacedBytesPerSecond());
    }
  }

  private int blockBytes() {
    return bench.gate().largestBlockBytes(bench.session().sendQueue().blockBytes());
  }

  private void fill() {
    while (!result.isDone() && memory.hasRoom() && (source == null || sentBytes < readBytes)) {
      int length =
          source == null ? blockBytes() : (int) Math.min(blockBytes(), readBytes - sentBytes);
      sentBytes += length;
      bench
          .gate()
          .admit(noise.block(length, bench.allocator(), memory), result::isDone, this::send);
    }
    if (result.isDone()) {
      return;
    }
    readAhead();
    if (!waiting && !memory.hasRoom()) {
      waiting = true;
      memory.whenRoom(() -> bench.loop().execute(this::resume));
    }
  }

  private void send(Block block) {
    if (result.isDone()) {
      block.release();
    } else {
      bench.session().send(handle, block);
    }
  }

  private void resume() {
    waiting = false;
    fill();
  }

  /** Reads grow with what the disk has managed, so that a slow one ends its last read soon. */
  private void readAhead() {
    long bytes = Math.max(LEAST_READ_BYTES, Math.min(MOST_READ_BYTES, readBytes / 8));
    if (source == null || reading || readBytes - sentBytes > bytes + aheadBytes) {
      return;
    }
    reading = true;
    bench
        .loop()
        .when(
            source.read(bytes),
            done -> {
              reading = false;
              readBytes += bytes;
              fill();
            },
            result::completeExceptionally);
  }
}
