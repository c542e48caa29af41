package org.enablegrid.transfer.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalInt;
import org.enablegrid.transfer.model.FileInfo.Kind;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException.Code;
import org.jspecify.annotations.Nullable;

/** The file that holds staged bytes, locked against other processes. Its name must be claimed. */
final class PartFile implements SharedChannel.Opener {
  private static final int ATTEMPTS = 4;

  /** A copy never gets setuid or setgid, which would lend it the rights of whoever received it. */
  private static final int FILE_MODE_BITS = 01777;

  /** How long a staged file whose lock we may not test must lie untouched to count as abandoned. */
  private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

  private final FilePath target;
  private final Path file;
  private final Failures failures;
  private volatile @Nullable Object key;
  private volatile @Nullable FileLock lock;
  private boolean inherited;
  private OptionalInt knownMode = OptionalInt.empty();

  PartFile(FilePath target, Path file, Failures failures) {
    this.target = target;
    this.file = file;
    this.failures = failures;
  }

  Path path() {
    return file;
  }

  /** Whether an earlier owner had left something under this name. */
  boolean isInherited() {
    return inherited;
  }

  /** Creates the file, or takes up the one that is there if it is safe to write. */
  FileChannel acquire(Directory directory, Volumes volumes, Journal journal) throws IOException {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      try {
        return own(Attributes.createPrivate(file));
      } catch (FileAlreadyExistsException e) {
        inherited = true;
      }
      try {
        Inode found = Inode.of(file, NOFOLLOW_LINKS);
        if (found.kind() == Kind.FILE
            && found.links() == 1
            && (found.mode() & Attributes.OWNER_ONLY) == Attributes.OWNER_ONLY
            && isOurs(found, directory, volumes)) {
          key = found.key();
          return reopen();
        }
        discard(journal);
      } catch (NoSuchFileException committedMeanwhile) {
        key = null;
      }
    }
    throw failures.busy(target);
  }

  /** Creates the file, with its final mode if the umask allows: that saves three system calls. */
  FileChannel create(int mode) throws IOException {
    FileChannel channel = Attributes.create(file, mode | Attributes.OWNER_ONLY);
    try {
      lock(channel, false);
      PosixFileAttributes made =
          Files.readAttributes(file, PosixFileAttributes.class, NOFOLLOW_LINKS);
      key = made.fileKey();
      knownMode = OptionalInt.of(Attributes.modeOf(made.permissions()));
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private static boolean isOurs(Inode found, Directory directory, Volumes volumes) {
    try {
      return found.owner() == volumes.of(directory).ownerOfNewFiles();
    } catch (IOException noRoomToMeasure) {
      return true;
    }
  }

  /** Removes what lies under the name, and its journal, unless it has a live owner. */
  void discard(Journal journal) throws IOException {
    Inode found = Inode.of(file, NOFOLLOW_LINKS);
    try (FileChannel probe = found.kind() == Kind.FILE ? openToTestLock(found) : null) {
      if (probe != null) {
        lock(probe, true);
      }
      if (!Inode.isAt(file, found.key())) {
        throw failures.busy(target);
      }
      journal.delete();
      Files.delete(file);
    }
  }

  private @Nullable FileChannel openToTestLock(Inode found) throws IOException {
    try {
      return FileChannel.open(file, READ, NOFOLLOW_LINKS);
    } catch (AccessDeniedException e) {
      if (found.changed().plus(ABANDONED_AFTER).isBefore(Instant.now())) {
        return null;
      }
      throw failures.of(
          Code.BUSY,
          target,
          "is being written by another user; repeat when that has ended, or been idle for "
              + ABANDONED_AFTER.toMinutes()
              + " minutes");
    }
  }

  @Override
  public FileChannel reopen() throws IOException {
    return own(FileChannel.open(file, READ, WRITE, NOFOLLOW_LINKS));
  }

  private FileChannel own(FileChannel channel) throws IOException {
    try {
      lock(channel, false);
      if (key == null) {
        key = Inode.keyOf(file, NOFOLLOW_LINKS);
      } else {
        // The last owner may have committed it between our open and our lock.
        checkInPlace();
      }
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  void setAttributes(FileChannel channel, Instant modified, int mode) throws IOException {
    Attributes.trySetTime(file, modified, NOFOLLOW_LINKS);
    if (!knownMode.equals(OptionalInt.of(mode & FILE_MODE_BITS))) {
      Attributes.trySetMode(file, mode & FILE_MODE_BITS, NOFOLLOW_LINKS);
    }
    // Those closed a descriptor of the file, which costs a process its lock.
    FileLock lost = lock;
    if (lost != null) {
      lost.release();
      lock(channel, false);
    }
  }

  /** Gives the file its final name. */
  void publish(Path name, boolean replace) throws IOException {
    try {
      if (replace) {
        // A bare rename(2). REPLACE_EXISTING would first remove an empty directory.
        Files.move(file, name, ATOMIC_MOVE);
      } else if (tryLink(name)) {
        Files.deleteIfExists(file);
      } else {
        Files.move(file, name);
      }
    } catch (IOException e) {
      throw Files.isDirectory(name, NOFOLLOW_LINKS) ? failures.directoryInTheWay(target) : e;
    }
  }

  /** Unlike a rename, link(2) refuses a name that is taken. False where there are no hard links. */
  private boolean tryLink(Path name) throws IOException {
    try {
      Files.createLink(name, file);
      return true;
    } catch (FileAlreadyExistsException e) {
      throw e;
    } catch (FileSystemException unsupported) {
      return false;
    }
  }

  Object key() {
    return requireNonNull(key);
  }

  boolean isInPlace() throws IOException {
    return Inode.isAt(file, key());
  }

  void checkInPlace() throws IOException {
    if (!isInPlace()) {
      throw failures.replaced(target);
    }
  }

  private void lock(FileChannel channel, boolean shared) throws IOException {
    try {
      lock = channel.tryLock(0, Long.MAX_VALUE, shared);
    } catch (OverlappingFileLockException e) {
      lock = null;
    } catch (ClosedChannelException e) {
      throw e;
    } catch (IOException unsupported) {
      // As on NFS without a lock daemon, where a copy must still work.
      lock = null;
      return;
    }
    if (lock == null) {
      key = new Object(); // Matches no inode: whatever has the name is now another's.
      throw failures.busy(target);
    }
  }
}
