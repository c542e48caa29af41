package org.enablegrid.transfer.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;
import org.jspecify.annotations.Nullable;

/** Opens directories one name at a time, never through a link, and keeps the latest open. */
final class DirectoryTree implements Closeable {
  private static final int CACHED_DIRECTORIES = 64;
  private static final int MAX_NAME_BYTES = 255;

  /** About as long as a flush separates a check from its use anyway. */
  private static final long RECENT_NANOS = 5_000_000;

  private final Path realRoot;
  private final Set<Object> hiddenKeys;
  private final Failures failures;
  private final Descriptors descriptors;
  private final RootMount mount;
  private final boolean anchored;
  private final Map<FilePath, Directory> cache = new LinkedHashMap<>(16, 0.75f, true);
  private boolean closed;

  DirectoryTree(Path realRoot, Set<Object> hiddenKeys, Path process, Failures failures)
      throws IOException {
    this.realRoot = realRoot;
    this.hiddenKeys = hiddenKeys;
    this.failures = failures;
    this.descriptors = new Descriptors(process);
    this.mount = new RootMount(realRoot, process);
    this.anchored = descriptors.exist() && canAnchor(realRoot, descriptors);
  }

  private static boolean canAnchor(Path root, Descriptors descriptors) throws IOException {
    try (FileChannel channel = FileChannel.open(root.resolve("."), READ);
        Descriptors.Held held = descriptors.find(channel, Inode.keyOf(root))) {
      return held != null;
    } catch (AccessDeniedException unreadable) {
      return true;
    }
  }

  /** The directory that has this path now. The caller closes it. */
  Directory open(FilePath path) throws IOException {
    Directory directory = cached(path);
    if (directory != null) {
      return directory;
    }
    Deque<FilePath> missing = new ArrayDeque<>();
    FilePath known = path;
    while (directory == null && !known.isRoot()) {
      missing.push(known);
      known = known.parent();
      directory = cached(known);
    }
    if (directory == null) {
      directory = remember(enterRoot());
    }
    for (FilePath next : missing) {
      try (Directory parent = directory) {
        checkName(next);
        Path entry = parent.entry(next);
        directory = remember(enter(next, entry, parent.realPath().resolve(entry.getFileName())));
      }
    }
    return directory;
  }

  /** The directory that holds this path, whose own name is checked too. The caller closes it. */
  Directory openParent(FilePath path) throws IOException {
    if (path.isRoot()) {
      throw failures.of(Code.INVALID, path, "is the root directory; name something inside it");
    }
    checkName(path);
    return open(path.parent());
  }

  /** As {@link #openParent}, but files that follow closely share one check of its place. */
  Directory openRecentParent(FilePath path) throws IOException {
    if (anchored && !path.isRoot()) {
      checkName(path);
      FilePath parent = path.parent();
      synchronized (this) {
        Directory directory = cache.get(parent);
        if (directory != null && directory.wasInPlaceWithin(RECENT_NANOS)) {
          return directory.retain();
        }
      }
    }
    return openParent(path);
  }

  boolean isHidden(Object key) {
    return hiddenKeys.contains(key);
  }

  /** What has this path in its parent; null if nothing has. A hidden directory is refused. */
  @Nullable Inode find(Directory parent, FilePath path) throws IOException {
    Inode inode = Inode.find(parent.entry(path));
    if (inode != null && isHidden(inode.key())) {
      throw failures.hidden(path);
    }
    return inode;
  }

  private void checkName(FilePath path) throws TransferException {
    byte[] name = path.name().toBytes();
    if (name.length > MAX_NAME_BYTES) {
      throw failures.nameTooLong(path);
    }
    if (StagingNames.isReserved(name)) {
      throw failures.of(
          Code.INVALID, path, "has a name that is reserved for unfinished copies; use another");
    }
  }

  /** No directory of a file system that has gone is in place, so every path then leads here. */
  private Directory enterRoot() throws IOException {
    Directory root;
    try {
      root = enter(FilePath.ROOT, realRoot, realRoot);
    } catch (IOException e) {
      throw mount.isPresent(null) ? e : failures.unmounted();
    }
    try (root) {
      if (!mount.isPresent(root.key())) {
        throw failures.unmounted();
      }
      return root.retain();
    }
  }

  private Directory enter(FilePath path, Path entry, Path realPath) throws IOException {
    try {
      BasicFileAttributes seen =
          Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
      if (seen.isSymbolicLink()) {
        throw failures.link(path);
      }
      if (!seen.isDirectory()) {
        throw failures.of(Code.NOT_FOUND, path, "is not a directory; check the path");
      }
      if (isHidden(seen.fileKey())) {
        throw failures.hidden(path);
      }
      if (anchored && (!path.isRoot() || Files.isReadable(entry))) {
        return anchor(path, entry, realPath, seen.fileKey());
      }
      return new Directory(path, realPath, seen.fileKey(), null);
    } catch (IOException e) {
      throw failures.reading("open the directory", path, e);
    }
  }

  private Directory anchor(FilePath path, Path entry, Path realPath, Object key)
      throws IOException {
    // The dot makes anything but a directory fail, where a FIFO would block. A link swapped in
    // since the lstat is followed, but leads to another key.
    FileChannel channel = FileChannel.open(entry.resolve("."), READ);
    try {
      Descriptors.Held held = descriptors.find(channel, key);
      if (held == null) {
        throw failures.replaced(path);
      }
      return new Directory(path, realPath, key, held);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private @Nullable Directory cached(FilePath path) throws IOException {
    Directory directory;
    synchronized (this) {
      if (closed) {
        throw failures.of(
            Code.STORAGE, path, "is in a storage that has been closed; open it again");
      }
      directory = cache.get(path);
      if (directory == null) {
        return null;
      }
      directory.retain();
    }
    if (directory.isInPlace()) {
      return directory;
    }
    forget(path);
    directory.close();
    return null;
  }

  private synchronized Directory remember(Directory directory) throws IOException {
    if (!closed) {
      forget(directory.path());
      cache.put(directory.path(), directory.retain());
      if (cache.size() > CACHED_DIRECTORIES) {
        forget(cache.keySet().iterator().next());
      }
    }
    return directory;
  }

  synchronized void forget(FilePath path) throws IOException {
    Directory directory = cache.remove(path);
    if (directory != null) {
      directory.close();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    for (FilePath path : List.copyOf(cache.keySet())) {
      forget(path);
    }
  }
}
