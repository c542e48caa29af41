package org.enablegrid.model;

/** Which way data flows on a path, as seen from the host that asks. */
public enum Direction {
  /** From the remote host to this one. */
  RECEIVE,
  /** From this host to the remote one. */
  SEND;

  /** Returns the same flow as the other end sees it. */
  public Direction reversed() {
    return this == RECEIVE ? SEND : RECEIVE;
  }
}
