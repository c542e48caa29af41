package org.enablegrid.transfer.storage;

import static java.nio.file.StandardOpenOption.READ;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.enablegrid.transfer.model.FilePath;
import org.jspecify.annotations.Nullable;

/** A counted reference to one directory, wherever it is moved. Each holder closes it once. */
final class Directory implements Closeable {
  private final FilePath path;
  private final Path realPath;
  private final Object key;
  private final Path anchor;

  /** Never read, written or flushed: an interrupt would close it, and free its number for reuse. */
  private final Descriptors.@Nullable Held held;

  private final AtomicInteger holders = new AtomicInteger(1);
  private volatile long seenInPlaceAtNanos = System.nanoTime();

  /** Without a descriptor, the anchor is the real path. */
  Directory(FilePath path, Path realPath, Object key, Descriptors.@Nullable Held held) {
    this.path = path;
    this.realPath = realPath;
    this.key = key;
    this.anchor = held == null ? realPath : held.path();
    this.held = held;
  }

  FilePath path() {
    return path;
  }

  Path realPath() {
    return realPath;
  }

  Object key() {
    return key;
  }

  /** Leads to this directory, if links are followed, for as long as it is held. */
  Path anchor() {
    return anchor;
  }

  /** The entry here that has the last name of {@code child}. */
  Path entry(FilePath child) {
    return anchor.resolve(NativePaths.toPath(child.name().toBytes()));
  }

  /** Whether its path still leads to it, and through no link. Two system calls at any depth. */
  boolean isInPlace() {
    long nowNanos = System.nanoTime();
    boolean inPlace = leadsTo(realPath, key);
    if (inPlace) {
      seenInPlaceAtNanos = nowNanos;
    }
    return inPlace;
  }

  boolean wasInPlaceWithin(long nanos) {
    return System.nanoTime() - seenInPlaceAtNanos < nanos;
  }

  /** Whether it is in place and holds this inode under this name, in the same two calls. */
  boolean isInPlaceWith(Path name, Object inodeKey) {
    return leadsTo(realPath.resolve(name), inodeKey);
  }

  private boolean leadsTo(Path real, Object expectedKey) {
    try {
      return Inode.isAt(real, expectedKey)
          && realPath.equals(held == null ? realPath.toRealPath() : Files.readSymbolicLink(anchor));
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Reserves a number against every other handle of this directory in the JVM, which refuses
   * overlapping locks even if they are shared. Null where the directory cannot be locked.
   *
   * @throws OverlappingFileLockException if it is taken
   */
  @Nullable FileLock reserve(long slot) {
    try {
      return held == null ? null : held.channel().tryLock(slot, 1, true);
    } catch (IOException unsupported) {
      return null;
    }
  }

  void flush() throws IOException {
    try (FileChannel own = FileChannel.open(anchor.resolve("."), READ)) {
      own.force(true);
    } catch (AccessDeniedException unreadable) {
      // A drop box cannot be opened, so its names are left to the file system's own schedule.
    } catch (IOException e) {
      if (!SystemErrors.isFlushUnsupported(e)) {
        throw e;
      }
    }
  }

  /** Adds a holder. Only a holder may call it. */
  Directory retain() {
    holders.incrementAndGet();
    return this;
  }

  @Override
  public void close() throws IOException {
    if (holders.decrementAndGet() == 0 && held != null) {
      held.close();
    }
  }
}
