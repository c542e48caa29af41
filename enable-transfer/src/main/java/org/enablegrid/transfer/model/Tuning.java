package org.enablegrid.transfer.model;

import java.util.Optional;

/** How a transfer drives its path, and why. Not for implementing outside Enable. */
public interface Tuning {
  /** What holds a rate back. {@code egrid doctor} gives the same verdicts. */
  enum Limit {
    /** The receiving host's socket buffer does not cover the path. */
    RECEIVE_WINDOW,
    /** Nor does the sending host's. */
    SEND_BUFFER,
    /** TCP slows down for lost packets before the link is full. */
    LOSS,
    /** The narrowest link is full, so no tuning can gain. */
    LINK,
    /** A processor at either end. */
    CPU,
    /** The storage at either end. */
    DISK,
    /** The caller's own rate limit. */
    RATE_LIMIT
  }

  /** The data streams in use. */
  int streams();

  /** The socket buffer set on each stream; 0 where the kernel's autotuning is left alone. */
  int bufferBytes();

  /** The TCP congestion control of the sending end, where it is known. */
  Optional<String> congestionControl();

  /**
   * What limits the rate. Empty until a few round trips have shown it, and with a server that does
   * not run Enable.
   */
  default Optional<Limit> limit() {
    return Optional.empty();
  }

  /** One clause for people, such as "the link is full". */
  String reason();
}
