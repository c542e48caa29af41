package org.enablegrid.transfer.internal.trial;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import org.enablegrid.transfer.internal.diagnosis.DiskSpeed;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.jspecify.annotations.Nullable;

/**
 * Times a disk in rounds that double in size. A page cache would take one large write at once, and
 * a slow disk then need minutes to flush it. Lives on the loop.
 */
record DiskGauge(TrialDisk disk, Noise noise, BooleanSupplier stopped) {
  private static final long FIRST_ROUND_BYTES = 128 << 10;

  /** The rounds up to this one add up to less than the scratch file may hold. */
  private static final long LAST_ROUND_BYTES = TrialDisk.MOST_BYTES / 2;

  /** A round takes as long as all before it, so none begins after half of its time. */
  CompletableFuture<DiskSpeed> measure(int millis) {
    long quarterNanos = millis * 250_000L;
    return rounds(this::write, FIRST_ROUND_BYTES, 0, System.nanoTime() + quarterNanos)
        .handle(
            (rate, failure) ->
                failure == null
                    ? new DiskSpeed(rate, 0, "")
                    : DiskSpeed.untested(Failures.describe(Failures.from(failure))))
        .thenCompose(
            written ->
                !disk.canRead() || stopped.getAsBoolean()
                    ? CompletableFuture.completedFuture(written)
                    : rounds(disk::read, FIRST_ROUND_BYTES, 0, System.nanoTime() + quarterNanos)
                        .handle((rate, failure) -> withRead(written, rate, failure)));
  }

  private static DiskSpeed withRead(DiskSpeed written, Long rate, @Nullable Throwable failure) {
    String problem =
        failure == null || !written.problem().isEmpty()
            ? written.problem()
            : Failures.describe(Failures.from(failure));
    return new DiskSpeed(written.writeBytesPerSecond(), failure == null ? rate : 0, problem);
  }

  private CompletableFuture<?> write(long bytes) {
    List<ByteBuffer> buffers = new ArrayList<>();
    for (long left = bytes; left > 0; left -= Block.MAX_BYTES) {
      buffers.add(noise.view((int) Math.min(left, Block.MAX_BYTES)));
    }
    return disk.writeAndFlush(buffers);
  }

  /** The better rate of the last two rounds, so that one stall does not pass for the disk's. */
  private CompletableFuture<Long> rounds(
      LongFunction<CompletableFuture<?>> round, long bytes, long rateBefore, long lastStartNanos) {
    long startNanos = System.nanoTime();
    return round
        .apply(bytes)
        .thenCompose(
            done -> {
              long nowNanos = System.nanoTime();
              long rate = (long) (1e9 * bytes / Math.max(1, nowNanos - startNanos));
              boolean late = bytes > FIRST_ROUND_BYTES && nowNanos - lastStartNanos > 0;
              return bytes >= LAST_ROUND_BYTES || late || stopped.getAsBoolean()
                  ? CompletableFuture.completedFuture(Math.max(rate, rateBefore))
                  : rounds(round, 2 * bytes, rate, lastStartNanos);
            });
  }
}
