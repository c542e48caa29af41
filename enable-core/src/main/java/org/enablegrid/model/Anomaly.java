package org.enablegrid.model;

import java.net.InetAddress;
import java.time.Instant;

/**
 * A measurement that broke with its path's history.
 *
 * <p>Immutable. Not for implementing outside Enable.
 */
public interface Anomaly {
  /** Whether the change lasted. */
  enum Kind {
    /** The path went back to normal, and the odd value was dropped. */
    TEMPORARY,
    /** Three values in a row were odd, and what came before them was dropped. */
    SHIFT
  }

  /** What was measured, and its unit. */
  enum Metric {
    /** The round-trip time, in milliseconds. */
    RTT_MS,
    /** The bottleneck, in megabits a second. */
    BOTTLENECK_MBPS
  }

  /** Returns whether the change lasted. */
  Kind kind();

  /** Returns what changed. */
  Metric metric();

  /** Returns the other end of the path. */
  InetAddress remote();

  /** Returns which way data flows, as seen from this host. */
  Direction direction();

  /** Returns the usual value until then. */
  double expected();

  /** Returns the odd value, or the new usual one. */
  double observed();

  /** Returns when the kind became clear. */
  Instant time();
}
