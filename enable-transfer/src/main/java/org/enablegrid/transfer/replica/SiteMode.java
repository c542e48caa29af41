package org.enablegrid.transfer.replica;

/** What jobs may do at a site. */
public enum SiteMode {
  ACTIVE,
  /** It is left alone. Its replicas are unknown, and still count as copies. */
  PAUSED,
  /** It is only read. Its replicas no longer count, so others are made. */
  DRAINING
}
