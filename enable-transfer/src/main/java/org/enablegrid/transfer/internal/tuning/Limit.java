package org.enablegrid.transfer.internal.tuning;

/** What holds a transfer's rate back. */
public enum Limit {
  UNKNOWN,
  /** The streams' buffers do not cover the path. */
  WINDOW,
  /** The congestion control backs off from losses, though the link has room. */
  LOSS,
  LINK,
  CPU,
  /** The sending disk. */
  SOURCE,
  /** The receiving disk. */
  SINK,
  /** The caller's own limit. */
  RATE_LIMIT
}
