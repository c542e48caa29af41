package org.enablegrid.transfer.model;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a trace shows. Not for implementing outside Enable. */
public interface TraceSummary {
  /** What was traced, for people. */
  String subject();

  Instant started();

  Duration duration();

  /** The payload that a transfer moved, or else what its flows carried. */
  long bytes();

  /** That of the flow with the most bytes. */
  Optional<Tuning.Limit> limit();

  /** For people: what limited the rate, the evidence, and what would help. */
  String verdict();

  /** What the transfer failed of, and what the trace lacks. */
  List<String> warnings();

  /**
   * One for each pair of hosts, or each run of a watched program's connections, with the most bytes
   * first.
   */
  List<TracedFlow> flows();

  /** Where the sampled blocks spent their time, in the order of their steps. */
  List<Leg> legs();

  /** How far each other host's clock was ahead. This is already removed from every time. */
  Map<String, Duration> clockOffsets();

  /** The time between two steps of a life-line, such as {@code asked} and {@code read}. */
  interface Leg {
    String from();

    String to();

    int blocks();

    Duration median();

    Duration percentile95();
  }
}
