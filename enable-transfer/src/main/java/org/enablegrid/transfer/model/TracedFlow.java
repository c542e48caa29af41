package org.enablegrid.transfer.model;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What TCP did from one host to another, as a trace or a watch saw it. What only the sending host
 * can know is empty for a flow that was seen from its receiver. Not for implementing outside
 * Enable.
 */
public interface TracedFlow {
  /** The host that sent the data. A watch adds the port, as it does to {@link #to}. */
  String from();

  String to();

  /** The program that owned a watched connection, if the watching user may know. */
  Optional<String> program();

  /** The most connections that were open at once. */
  int streams();

  /** What had arrived at the last sample, with the headers of TLS and of blocks. */
  long bytes();

  /** From the first sample that data followed, to the last that data preceded. */
  Duration duration();

  /** Over {@link #duration}; 0 if that is. */
  double bytesPerSecond();

  /** The median, which includes time in queues. */
  Optional<Duration> rtt();

  /** The share of the bytes sent that were sent again, from 0 to 1. */
  OptionalDouble retransmittedShare();

  /** What held the rate back for the longest time. */
  Optional<Tuning.Limit> limit();

  /** The same in one clause for people, or why it is unknown. */
  String verdict();
}
