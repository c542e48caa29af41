package org.enablegrid.transfer.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Duration;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;

/** Turns exceptions into what people and programs read. */
final class Failures {
  private Failures() {}

  /** An exception that reads, say, "cannot read /etc/egrid: permission denied". */
  static IOException cannot(String verb, Path path, IOException cause) {
    return new IOException(
        "cannot " + verb + " " + OsText.show(path) + ": " + reason(cause), cause);
  }

  static String describe(Throwable failure) {
    if (failure instanceof FileSystemException file && file.getFile() != null) {
      return OsText.show(file.getFile()) + ": " + reason(file);
    }
    return requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }

  /** The failure's message, led by the location unless it already names that. */
  static String about(Location location, TransferException failure) {
    String message = failure.getMessage();
    String words = " " + message.replace(": ", " ").replace("; ", " ") + " ";
    if (words.contains(" " + location + " ")) {
      return message;
    }
    String site = location.site().map(name -> name + ": ").orElse("");
    return location + ": " + message.substring(message.startsWith(site) ? site.length() : 0);
  }

  static String retrying(TransferException cause, Duration delay) {
    return cause.getMessage() + " (trying again in " + Format.duration(delay) + ")";
  }

  static String bypassed(Location location, String reason) {
    return location + ": not relied on, as " + reason;
  }

  /** The failure's code in JSON. */
  static String code(Throwable failure) {
    if (failure instanceof TransferException transfer) {
      return Choices.name(transfer.code());
    }
    return failure instanceof UsageException ? "usage" : "failed";
  }

  private static String reason(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file or directory";
    } else if (failure instanceof AccessDeniedException) {
      return "permission denied";
    } else if (failure instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    } else if (failure instanceof NotDirectoryException) {
      return "not a directory";
    }
    String reason =
        failure instanceof FileSystemException file ? file.getReason() : failure.getMessage();
    return requireNonNullElse(reason, failure.getClass().getSimpleName());
  }
}
