package org.enablegrid.internal.train;

import java.io.IOException;

/** The peer is running another test. Nothing was learnt of the path, so try again later. */
public final class PeerBusyException extends IOException {
  PeerBusyException() {
    super("the Enable server is busy, or has been asked for too many tests; try again in a minute");
  }
}
