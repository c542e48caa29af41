package org.enablegrid.transfer.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Compares and deletes local trees with the JDK alone, as a check that owes the engine nothing. */
final class Trees {
  private Trees() {}

  /**
   * Returns how many files and links are below {@code original}, if {@code copy} has just the same.
   *
   * @throws IOException naming the first difference, or once {@code stopped}
   */
  static long compare(Path original, Path copy, BooleanSupplier stopped) throws IOException {
    Set<Path> names = names(original);
    if (!names.equals(names(copy))) {
      throw differs(copy, "the names that it holds");
    }
    long files = 0;
    for (Path name : names) {
      if (stopped.getAsBoolean()) {
        throw new IOException("interrupted");
      }
      Path from = original.resolve(name);
      Path to = copy.resolve(name);
      compareEntry(from, to);
      files += Files.isDirectory(from, NOFOLLOW_LINKS) ? compare(from, to, stopped) : 1;
    }
    return files;
  }

  /** Follows no link, and gets past directories that were copied read-only. */
  static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      for (Path entry : entries(path)) {
        delete(entry);
      }
    }
    Files.deleteIfExists(path);
  }

  private static void compareEntry(Path from, Path to) throws IOException {
    PosixFileAttributes expected = attributes(from);
    PosixFileAttributes actual = attributes(to);
    if (expected.isSymbolicLink() != actual.isSymbolicLink()
        || expected.isDirectory() != actual.isDirectory()) {
      throw differs(to, "kind");
    }
    if (expected.isSymbolicLink()) {
      if (!Files.readSymbolicLink(from).equals(Files.readSymbolicLink(to))) {
        throw differs(to, "its target");
      }
    } else if (!expected.permissions().equals(actual.permissions())) {
      throw differs(to, "mode");
    } else if (expected.isRegularFile()) {
      if (Files.mismatch(from, to) >= 0) {
        throw differs(to, "content");
      }
      // The temporary directory may keep whole seconds only.
      if (expected.lastModifiedTime().to(TimeUnit.SECONDS)
          != actual.lastModifiedTime().to(TimeUnit.SECONDS)) {
        throw differs(to, "time");
      }
    }
  }

  /** Leaves out special files, which are never copied. */
  private static Set<Path> names(Path directory) throws IOException {
    Set<Path> names = new HashSet<>();
    for (Path entry : entries(directory)) {
      if (!attributes(entry).isOther()) {
        names.add(entry.getFileName());
      }
    }
    return names;
  }

  private static List<Path> entries(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.toList();
    }
  }

  private static PosixFileAttributes attributes(Path path) throws IOException {
    return Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
  }

  private static IOException differs(Path copy, String what) {
    return new IOException(OsText.show(copy) + " differs from its original in " + what);
  }
}
