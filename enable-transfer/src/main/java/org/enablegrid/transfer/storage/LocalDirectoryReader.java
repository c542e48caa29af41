package org.enablegrid.transfer.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotLinkException;
import java.nio.file.Path;
import java.util.Iterator;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException.Code;
import org.jspecify.annotations.Nullable;

/** Streams a directory's entries, at one {@code lstat} each. */
final class LocalDirectoryReader implements DirectoryReader {
  private final Directory directory;
  private final DirectoryTree tree;
  private final Failures failures;
  private final DirectoryStream<Path> stream;
  private final Iterator<Path> entries;
  private boolean closed;

  @SuppressWarnings("StreamResourceLeak") // The stream lives until close().
  LocalDirectoryReader(Directory directory, DirectoryTree tree, Failures failures)
      throws IOException {
    this.stream = Files.newDirectoryStream(directory.anchor());
    this.entries = stream.iterator();
    this.directory = directory.retain();
    this.tree = tree;
    this.failures = failures;
  }

  @Override
  public @Nullable FileInfo next() throws IOException {
    try {
      while (!closed && entries.hasNext()) {
        FileInfo info = describe(entries.next());
        if (info != null) {
          return info;
        }
      }
      return null;
    } catch (DirectoryIteratorException e) {
      throw failures.reading("list", directory.path(), requireNonNull(e.getCause()));
    }
  }

  private @Nullable FileInfo describe(Path entry) throws IOException {
    byte[] name = NativePaths.toBytes(entry.getFileName());
    if (StagingNames.isReserved(name)) {
      return null;
    }
    FilePath path;
    try {
      path = directory.path().resolve(FilePath.of(name));
    } catch (IllegalArgumentException e) {
      throw failures.of(
          Code.INVALID,
          directory.path(),
          "holds a path of over " + FilePath.MAX_BYTES + " bytes; shorten it");
    }
    try {
      Inode inode = Inode.of(entry, NOFOLLOW_LINKS);
      return tree.isHidden(inode.key()) ? null : inode.describe(path, entry);
    } catch (NoSuchFileException | NotLinkException goneMeanwhile) {
      return null;
    } catch (IOException e) {
      throw failures.reading("examine", path, e);
    }
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      try (directory) {
        stream.close();
      }
    }
  }
}
