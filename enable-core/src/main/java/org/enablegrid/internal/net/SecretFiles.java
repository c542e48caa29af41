package org.enablegrid.internal.net;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** Writes files that only their owner can read, and that appear whole or not at all. */
final class SecretFiles {
  private SecretFiles() {}

  /** Leaves the file alone if another process got there first. */
  static void createIfAbsent(Path file, String text) throws IOException {
    Path draft = draft(file, text);
    try {
      publish(draft, file);
    } catch (FileAlreadyExistsException lostTheRace) {
      return;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  static void replace(Path file, String text) throws IOException {
    Path draft = draft(file, text);
    try {
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** A link, unlike a rename, never replaces. Not every file system has links. */
  private static void publish(Path draft, Path file) throws IOException {
    try {
      Files.createLink(file, draft);
    } catch (UnsupportedOperationException | FileSystemException noLink) {
      Files.move(draft, file);
    }
  }

  /** The JDK creates temporary files with mode 0600. */
  private static Path draft(Path file, String text) throws IOException {
    Path directory = Objects.requireNonNull(file.toAbsolutePath().getParent());
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory);
    }
    Path draft = Files.createTempFile(directory, "." + file.getFileName(), ".new");
    try {
      return Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    } catch (IOException e) {
      Files.deleteIfExists(draft);
      throw e;
    }
  }
}
