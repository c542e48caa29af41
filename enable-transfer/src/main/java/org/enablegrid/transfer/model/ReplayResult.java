package org.enablegrid.transfer.model;

import java.time.Duration;

/** How a source bore the requests of a trace. Not for implementing outside Enable. */
public interface ReplayResult {
  /** Those that were answered in full. */
  int requests();

  /** Those that the trace did not record, as its sampling had left them out. */
  long requestsOmitted();

  long bytes();

  /** From the first request to the last byte. */
  Duration elapsed();

  /**
   * The time from when a request was due to its last byte, which this share of them kept to.
   *
   * @param share 0.5 gives the median, and 1 the slowest
   */
  Duration latency(double share);
}
