package org.enablegrid.transfer.internal.trace;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Words for what went wrong with a trace's file. */
public final class FileFaults {
  private FileFaults() {}

  public static String reason(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file or directory";
    } else if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    return Objects.requireNonNullElse(
        failure instanceof FileSystemException file ? file.getReason() : failure.getMessage(),
        failure.getClass().getSimpleName());
  }
}
