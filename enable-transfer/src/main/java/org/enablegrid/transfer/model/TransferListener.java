package org.enablegrid.transfer.model;

import java.time.Duration;

/**
 * Hears what one transfer does. Calls come one at a time, in order, on a thread that also moves
 * data, so they must not block. They may cancel the transfer. What they throw is logged and
 * ignored. The last call returns before the result completes.
 */
public interface TransferListener {
  /** About ten times a second, and once at the end. */
  default void progressed(Progress progress) {}

  /** Once for each file that ends. Files under way when a transfer stops early do not end. */
  default void fileEnded(FileResult result) {}

  /** A site is out of reach, and will be tried again after {@code delay}. */
  default void retrying(TransferException cause, Duration delay) {}

  /** The streams, buffers or congestion control were chosen or changed. */
  default void tuned(Tuning tuning) {}

  /** Once for each site, host or replica that the transfer goes on without relying on. */
  default void bypassed(Location location, String reason) {}
}
