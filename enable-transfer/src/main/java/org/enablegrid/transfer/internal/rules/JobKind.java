package org.enablegrid.transfer.internal.rules;

/** What a job does at its targets. The names are stored, in lower case. */
public enum JobKind {
  /** Lists a data set's sites, and holds its files against its rules. */
  SCAN,
  /** Reads replicas for their checksums. */
  VERIFY,
  /** Makes replicas, and replaces nothing. */
  COPY,
  /** Replaces damaged and outdated replicas at one site. */
  REPAIR,
  /** Removes replicas at one site, once those at the source are proved equal. */
  REMOVE,
  /** Runs a request that a user has submitted. */
  TRANSFER;

  /** A scan is one listing, and a removal has an operator waiting for it. */
  boolean isLimited() {
    return this != SCAN && this != REMOVE;
  }
}
