package org.enablegrid.transfer.internal.endpoint;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.enablegrid.transfer.model.TransferException;

/** Gives every failure a code. */
public final class Failures {
  private Failures() {}

  public static TransferException from(Throwable thrown) {
    Throwable cause = thrown.getCause();
    if (cause != null
        && (thrown instanceof CompletionException
            || thrown instanceof ExecutionException
            || thrown instanceof UncheckedIOException)) {
      return from(cause);
    }
    if (thrown instanceof TransferException failure) {
      return failure;
    }
    if (thrown instanceof IOException) {
      return new TransferException(
          TransferException.Code.STORAGE, "the storage failed: " + describe(thrown), thrown);
    }
    if (thrown instanceof IllegalArgumentException) {
      return new TransferException(TransferException.Code.INVALID, describe(thrown), thrown);
    }
    return new TransferException(
        TransferException.Code.INTERNAL,
        "Enable failed with " + thrown + "; please report this",
        thrown);
  }

  public static TransferException notFound(Object what) {
    return new TransferException(
        TransferException.Code.NOT_FOUND, what + " does not exist; check the path");
  }

  public static TransferException changed(Object file) {
    return new TransferException(
        TransferException.Code.SOURCE_CHANGED,
        file + " changed while it was read; repeat when it is at rest");
  }

  public static TransferException differs(Object file) {
    return new TransferException(
        TransferException.Code.ALREADY_EXISTS,
        file + " already exists and differs; remove it, or allow replacing it");
  }

  public static TransferException clientClosed() {
    return new TransferException(TransferException.Code.CANCELLED, "the client was closed");
  }

  /** Keeps the thread's interrupt for its owner. */
  public static TransferException interrupted() {
    Thread.currentThread().interrupt();
    return new TransferException(TransferException.Code.CANCELLED, "interrupted");
  }

  public static String describe(Throwable thrown) {
    return Objects.requireNonNullElse(thrown.getMessage(), thrown.getClass().getSimpleName());
  }
}
