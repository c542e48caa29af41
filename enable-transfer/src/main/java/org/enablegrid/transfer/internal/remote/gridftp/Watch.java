package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.IOException;

/** Looks on while a transfer runs. */
interface Watch {
  /** Throws to give the transfer up. */
  void look() throws IOException;
}
