package org.enablegrid.transfer.model;

import java.util.Optional;

/** How one file ended. Not for implementing outside Enable. */
public interface FileResult {
  /** Later releases may add outcomes. */
  enum Outcome {
    /** Whole, verified and flushed under its final name. */
    COPIED,
    /** The destination already equals the source in size and time. */
    UP_TO_DATE,
    /** The destination differs, and {@link IfExists#SKIP} kept it. */
    KEPT_EXISTING,
    /** A FIFO, socket or device, which is never copied. */
    SPECIAL,
    FAILED
  }

  Location source();

  Location destination();

  Outcome outcome();

  long sizeBytes();

  /** Present exactly when the outcome is {@link Outcome#FAILED}. */
  Optional<TransferException> failure();
}
