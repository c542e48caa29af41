package org.enablegrid.transfer.internal.wire;

import org.enablegrid.transfer.model.TransferException;

/** The peer sent what the protocol does not allow. That ends the session. */
public final class MalformedFrameException extends RuntimeException {
  public MalformedFrameException(String what) {
    super(what);
  }

  public TransferException toFailure() {
    return new TransferException(
        TransferException.Code.INCOMPATIBLE,
        "the peer sent " + getMessage() + "; check that both ends run a sound release of Enable",
        this);
  }
}
