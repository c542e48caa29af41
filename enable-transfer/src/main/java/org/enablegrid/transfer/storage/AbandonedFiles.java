package org.enablegrid.transfer.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.enablegrid.transfer.internal.sweep.Sweepable;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds and removes the temporary files that nobody will come back for. */
record AbandonedFiles(DirectoryTree tree, Claims claims, Failures failures) implements Sweepable {
  private static final Logger LOG = LoggerFactory.getLogger(AbandonedFiles.class);

  @Override
  public int removeAbandoned(FilePath path, Instant idleSince, long maxNames) throws IOException {
    try (Directory directory = tree.open(path);
        DirectoryStream<Path> stream = Files.newDirectoryStream(directory.anchor())) {
      Iterator<Path> entries = stream.iterator();
      int removed = 0;
      for (long seen = 0; seen < maxNames && entries.hasNext(); seen++) {
        Path entry = entries.next();
        try {
          removed += removeIfIdle(directory, entry, idleSince) ? 1 : 0;
        } catch (IOException busyOrForeign) {
          LOG.debug("Leaving a temporary file in {}", path, busyOrForeign);
        }
      }
      return removed;
    } catch (DirectoryIteratorException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private boolean removeIfIdle(Directory directory, Path entry, Instant idleSince)
      throws IOException {
    byte[] name = NativePaths.toBytes(entry.getFileName());
    StagingNames names = StagingNames.ofAny(name);
    if (names == null) {
      return StagingNames.isWebUpload(name)
          && isIdle(List.of(entry), idleSince)
          && keepingTime(directory, () -> Files.delete(entry));
    }
    Path part = directory.anchor().resolve(names.part());
    List<Path> files =
        List.of(
            part, part.resolveSibling(names.journal()), part.resolveSibling(names.nextJournal()));
    // Before the claim too, which would turn away whoever is just coming back for a recent file.
    if (!isIdle(files, idleSince)) {
      return false;
    }
    try (Claims.Claim claim = claims.tryClaim(directory, names)) {
      Journal journal = new Journal(directory, names);
      return claim != null
          && isIdle(files, idleSince)
          && keepingTime(
              directory,
              Inode.find(part) == null
                  ? journal::delete
                  : () -> new PartFile(directory.path(), part, failures).discard(journal));
    }
  }

  /** By the time of the last change of status, as a part gets its source's time before its name. */
  private static boolean isIdle(List<Path> files, Instant since) throws IOException {
    boolean any = false;
    for (Path file : files) {
      Inode inode = Inode.find(file);
      if (inode != null
          && (inode.kind() == FileInfo.Kind.DIRECTORY || inode.changed().isAfter(since))) {
        return false;
      }
      any |= inode != null;
    }
    return any;
  }

  /** A copied directory is to keep its source's time. */
  private static boolean keepingTime(Directory directory, Removal removal) throws IOException {
    Instant modified = Inode.of(directory.anchor()).modified();
    removal.run();
    Attributes.trySetTime(directory.anchor(), modified);
    return true;
  }

  private interface Removal {
    void run() throws IOException;
  }
}
