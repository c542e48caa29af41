package org.enablegrid.transfer.model;

import java.util.Optional;
import org.enablegrid.model.Direction;

/** One fault that a {@link Diagnosis} names. Not for implementing outside Enable. */
public interface Finding {
  /** Which fault it is. */
  enum Code {
    /** Without selective acknowledgements, TCP repairs one lost packet per round trip. */
    SACK_OFF,
    /** Without timestamps, TCP cannot time what it sends again. */
    TIMESTAMPS_OFF,
    /** Without scaling, no window exceeds 64 KiB. */
    WINDOW_SCALING_OFF,
    /** Packets are much smaller than Ethernet's. */
    SMALL_MSS,
    /** The kernel stops a socket's buffer short of what the path needs. */
    BUFFER_CAP,
    /** Packets are lost while the link has room. */
    LOSS,
    /** The narrowest link drops bursts, as it can queue little. */
    SHALLOW_QUEUE,
    /** One direction carries under half of what the other does. */
    ASYMMETRIC_PATH,
    /** A disk is slower than the network. */
    SLOW_DISK,
    /** A processor is slower than the network. */
    CPU_BOUND,
    /** The hosts' clocks differ by over a second. */
    CLOCK_SKEW
  }

  /** Where something lies. */
  enum Host {
    LOCAL,
    REMOTE,
    /** Between the two. */
    PATH
  }

  /** A line for a root shell, on this host or on the site's. Enable never runs it. */
  interface Command {
    Host host();

    String line();
  }

  Code code();

  Host host();

  /** Empty if it concerns both. */
  Optional<Direction> direction();

  /** What was seen: one clause for people. */
  String evidence();

  /** What to do, with the command if there is one. */
  String fix();

  /** Empty if no setting mends it. */
  Optional<Command> command();
}
