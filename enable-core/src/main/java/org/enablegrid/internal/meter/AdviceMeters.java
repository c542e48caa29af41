package org.enablegrid.internal.meter;

import java.util.function.IntSupplier;
import org.enablegrid.model.Anomaly;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.Source;

/** Hears what advice, its cache and its probes do. By default it does nothing. Thread-safe. */
public interface AdviceMeters {
  /** Needs nothing of Micrometer. */
  AdviceMeters NONE = new AdviceMeters() {};

  default void answered(Source source, long elapsedNanos) {}

  /** A path was looked for among the fresh ones. */
  default void lookedUp(boolean found) {}

  /** A test has ended, with whatever it could tell. */
  default void probed(Measurement result, long elapsedNanos, long spentBytes) {}

  default void noticed(Anomaly anomaly) {}

  /** Follows the number of known paths, until {@link #close}. */
  default void watchPaths(IntSupplier count) {}

  /** Leaves the registry open, and its counts in it. */
  default void close() {}
}
