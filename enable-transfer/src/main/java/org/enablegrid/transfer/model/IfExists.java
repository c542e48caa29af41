package org.enablegrid.transfer.model;

/** What a copy does where the destination already has the name. */
public enum IfExists {
  /** Replaces it, unless it equals the source in size and time. The default. */
  REPLACE,
  /** Keeps it. */
  SKIP,
  /** Keeps it and fails that file, unless it equals the source in size and time. */
  FAIL,
  /** Replaces a file even if it equals the source in size and time. */
  OVERWRITE
}
