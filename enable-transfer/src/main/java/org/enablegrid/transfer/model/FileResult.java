package org.enablegrid.transfer.model;

import java.util.Optional;

/** How one file ended. Not for implementing outside Enable. */
public interface FileResult {
  /** What became of the file. */
  enum Outcome {
    /** Whole, verified and flushed under its final name. */
    COPIED,
    /** The destination already equals the source in size and time, or in checksum. */
    UP_TO_DATE,
    /** The destination differs, and {@link IfExists#SKIP} kept it. */
    KEPT_EXISTING,
    /** A FIFO, socket or device, which is never copied. */
    SPECIAL,
    FAILED,
    /** Only the destination had it, and it has been deleted. */
    DELETED,
    /** In a check or dry run: the destination lacks it. */
    MISSING,
    /** In a check or dry run: the destination has something else under its name. */
    DIFFERENT,
    /** In a check, or a dry run that would delete it: only the destination has it. */
    EXTRA
  }

  /** The file as a {@link Selection} names it, so that a later request can take it alone. */
  FilePath path();

  Location source();

  Location destination();

  Outcome outcome();

  long sizeBytes();

  /** Present exactly when the outcome is {@link Outcome#FAILED}. */
  Optional<TransferException> failure();

  /** The copy's checksum, if it was computed: {@code sha256:} or {@code md5:}, then hex. */
  Optional<String> digest();

  /** Whether {@link TransferRequest#withRemoveSource} took effect for this file. */
  boolean sourceRemoved();
}
