package org.enablegrid.transfer.storage;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/**
 * A tree of files that transfers read and write. Methods may block, and are called from many
 * threads at once. No method follows a link, in any name of a path, or reaches outside the tree.
 *
 * <p>Failures are best thrown as {@link TransferException}, whose code decides what is retried and
 * whose message names the path; any other {@link IOException} counts as {@code STORAGE}.
 *
 * <p>A storage that wraps another must pass the default methods on too, or go without what they
 * give.
 */
public interface Storage extends Closeable {
  /** Describes what has this name; empty if nothing has. */
  Optional<FileInfo> stat(FilePath path) throws IOException;

  /** Lists a directory, in any order, without holding it all in memory. Staged files never show. */
  DirectoryReader list(FilePath directory) throws IOException;

  /** Opens a regular file. */
  ReadableFile open(FilePath path) throws IOException;

  /**
   * Begins, or takes up again, the next version of a file whose directory exists. The caller owns
   * it until it is closed, or the caller's process dies.
   *
   * @throws TransferException {@code BUSY} if it has a live owner, in this process or another
   */
  StagedFile stage(FilePath path) throws IOException;

  /**
   * Opens the file that another host of the site has staged for this path, so that both can write
   * it. The caller has checked its journal, and closes the file once. Without this method, each
   * file is written by one host.
   */
  default JoinedFile join(FilePath path) throws IOException {
    throw new TransferException(
        TransferException.Code.INCOMPATIBLE, "this storage lets only one host write a file");
  }

  /** The journal of the file staged for this path, whoever owns it; empty if there is none. */
  Optional<byte[]> readJournal(FilePath path) throws IOException;

  /**
   * Makes a directory whose parent exists.
   *
   * @return false if it was there already
   * @throws TransferException {@code ALREADY_EXISTS} if something else has the name
   */
  boolean createDirectory(FilePath path) throws IOException;

  /** Makes a link, atomically in place of any file or link of that name. */
  void createLink(FilePath path, byte[] target, Instant modified) throws IOException;

  /** Sets a directory's time and mode. A setgid bit that it has is kept. */
  void setDirectoryAttributes(FilePath directory, Instant modified, int mode) throws IOException;

  /** Makes the names in a directory survive a power cut. */
  void flushDirectory(FilePath directory) throws IOException;

  /** Removes a file, a link, or a directory that holds nothing but abandoned staged files. */
  void delete(FilePath path) throws IOException;

  /**
   * Renames a file, link or directory in one step, into a directory that exists. Without this
   * method, WebDAV has no MOVE.
   *
   * @param replace whether a file or link of that name gives way; a directory never does
   */
  default void move(FilePath from, FilePath to, boolean replace) throws IOException {
    throw new TransferException(TransferException.Code.INCOMPATIBLE, "this storage cannot rename");
  }

  /** The step in which modification times are kept in this directory, such as a whole second. */
  default Duration timePrecision(FilePath directory) throws IOException {
    return Duration.ofNanos(1);
  }

  /** The room for new files under a path, which need not exist yet; empty if it is unknown. */
  default OptionalLong freeBytes(FilePath path) throws IOException {
    return OptionalLong.empty();
  }
}
