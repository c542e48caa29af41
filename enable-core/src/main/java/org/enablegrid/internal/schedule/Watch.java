package org.enablegrid.internal.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.spi.Probe;
import org.jspecify.annotations.Nullable;

/** A path that is tested regularly, and its place in the schedule. Guarded by the schedule. */
final class Watch {
  static final Comparator<Watch> BY_DUE_TIME =
      Comparator.<Watch>comparingLong(watch -> watch.dueMillis)
          .thenComparingLong(watch -> watch.serial);

  /** A question counts for as much demand as moving this many bytes. */
  static final long QUESTION_BYTES = 100_000_000;

  private static final double HEAVY_DEMAND_BYTES = 1e9;

  final PathKey path;
  final long serial;
  final List<CompletableFuture<Boolean>> waiters = new ArrayList<>();

  /** The operator's entry; null for a host that came by itself, which ages out. */
  @Nullable MonitoredHost entry;

  /** The queue that it waits in; null while it is being tested or has nothing to run. */
  @Nullable Probe next;

  long dueMillis;
  long notBeforeMillis;

  /** Results up to this time do not satisfy the waiters. */
  long refreshMillis;

  long usedMillis;
  boolean running;
  private double demandBytes;

  Watch(PathKey path, long serial) {
    this.path = path;
    this.serial = serial;
  }

  void use(long bytes, long nowMillis, long periodMillis) {
    demandBytes = demand(nowMillis, periodMillis) + bytes;
    usedMillis = nowMillis;
  }

  /** Returns whether clients ask ten questions, or move a gigabyte, in about a period. */
  boolean isInHeavyDemand(long nowMillis, long periodMillis) {
    return demand(nowMillis, periodMillis) >= HEAVY_DEMAND_BYTES;
  }

  private double demand(long nowMillis, long periodMillis) {
    return demandBytes * Math.exp((double) Math.min(0, usedMillis - nowMillis) / periodMillis);
  }
}
