package org.enablegrid.transfer.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;

/**
 * Opens a directory tree on a POSIX file system as a thread-safe {@link Storage}. Every failure is
 * a {@link TransferException}.
 *
 * <p>The root's own path may go through links, which are resolved once. Below it none is followed.
 * Closing the storage does not close the files and listings that it has opened.
 */
public final class LocalStorage {
  private LocalStorage() {}

  /** Opens an existing directory for its user: messages show paths below the root as given. */
  public static Storage open(Path root) throws IOException {
    return open(root, List.of(), new Failures(root), Path.of("/proc/self"));
  }

  /**
   * Opens an existing directory for a server: messages show paths relative to the root.
   *
   * @param hiddenDirectories existing directories, such as the server's state, that are never
   *     listed, entered, changed or deleted, under any name. The root may not be one.
   */
  public static Storage open(Path root, List<Path> hiddenDirectories) throws IOException {
    return open(root, hiddenDirectories, new Failures(null), Path.of("/proc/self"));
  }

  static Storage open(Path root, List<Path> hiddenDirectories, Failures failures, Path process)
      throws IOException {
    Set<Object> hiddenKeys = new HashSet<>();
    for (Path hidden : hiddenDirectories) {
      hiddenKeys.add(directoryKey(hidden));
    }
    Failures ofRoot = new Failures(root);
    if (hiddenKeys.contains(directoryKey(root))) {
      throw ofRoot.of(
          Code.INVALID, FilePath.ROOT, "is the server's private directory; serve another");
    }
    try {
      return new TreeStorage(
          new DirectoryTree(root.toRealPath(), hiddenKeys, process, failures),
          failures,
          hiddenDirectories);
    } catch (IOException e) {
      throw ofRoot.reading("open the directory", FilePath.ROOT, e);
    }
  }

  private static Object directoryKey(Path directory) throws IOException {
    Failures failures = new Failures(directory);
    try {
      BasicFileAttributes seen = Files.readAttributes(directory, BasicFileAttributes.class);
      if (!seen.isDirectory()) {
        throw failures.of(Code.NOT_FOUND, FilePath.ROOT, "is not a directory; check the path");
      }
      return seen.fileKey();
    } catch (IOException e) {
      throw failures.reading("open the directory", FilePath.ROOT, e);
    }
  }
}
