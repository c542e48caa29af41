package org.enablegrid.transfer.model;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A failure, with a code for programs and one sentence of cause and remedy for people. */
public final class TransferException extends IOException {
  /** Why something failed. Numbers are permanent. */
  public enum Code {
    /** A fault of Enable's own. Report it. */
    INTERNAL(1),
    /** The request cannot work as given. Correct it. */
    INVALID(2),
    /** No such file or directory. */
    NOT_FOUND(3),
    /** The name is taken: by a file that must be kept, or by another kind of thing. */
    ALREADY_EXISTS(4),
    /** The token or the file system does not allow it. Get the right first. */
    PERMISSION_DENIED(5),
    /** The token is forged, expired or another site's, or the server is not the token's site. */
    UNAUTHENTICATED(6),
    /** The site cannot be reached. Transfers retry this; the same request resumes later. */
    UNREACHABLE(7),
    /** The disk or quota is full. Free some space; the same request then resumes. */
    NO_SPACE(8),
    /** The source changed while it was read, on every try. Repeat when it is at rest. */
    SOURCE_CHANGED(9),
    /** The copy did not match its source, on every try. Suspect a disk or memory. */
    CORRUPT(10),
    /** Another transfer is writing the same thing. Repeat when it has ended. */
    BUSY(11),
    /** The storage failed to read or write. Repair it first. */
    STORAGE(12),
    /** The peer or a stored file is of a version or form that this release does not know. */
    INCOMPATIBLE(13),
    /** The caller cancelled. The same request resumes. */
    CANCELLED(14),
    /** The request's deadline passed. The same request resumes. */
    DEADLINE_EXCEEDED(15);

    private final int number;

    Code(int number) {
      this.number = number;
    }

    /** Stands for this code on the wire, in every release. */
    public int number() {
      return number;
    }
  }

  private final Code code;

  public TransferException(Code code, String message) {
    this(code, message, null);
  }

  public TransferException(Code code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  public Code code() {
    return code;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
