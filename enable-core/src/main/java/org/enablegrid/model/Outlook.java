package org.enablegrid.model;

/** Whether a wanted rate is likely to be met without reserving bandwidth. */
public enum Outlook {
  /** The path has carried that rate, or has ample room for it. */
  LIKELY,
  /** The bottleneck is wide enough, but other traffic or loss may get in the way. */
  NEEDS_RESERVATION,
  /** The bottleneck is too narrow; no reservation helps. */
  IMPOSSIBLE,
  /** Too little is known of the path. */
  UNKNOWN
}
