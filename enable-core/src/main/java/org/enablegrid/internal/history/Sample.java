package org.enablegrid.internal.history;

import java.time.Instant;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.model.Measurement;
import org.jspecify.annotations.Nullable;

/**
 * A measurement and its path: the unit that is stored, and replayed after a restart.
 *
 * @param peer what the remote kernel grants, if it said
 */
public record Sample(PathKey path, Measurement measurement, @Nullable KernelLimits peer) {
  /** Stamps a result with the time at which it is recorded. */
  public static Sample at(
      long nowMillis, PathKey path, Measurement result, @Nullable KernelLimits peer) {
    return new Sample(path, result.toBuilder().time(Instant.ofEpochMilli(nowMillis)).build(), peer);
  }

  public long millis() {
    return measurement.time().toEpochMilli();
  }
}
