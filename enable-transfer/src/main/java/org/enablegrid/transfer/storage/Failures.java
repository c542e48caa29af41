package org.enablegrid.transfer.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;
import org.jspecify.annotations.Nullable;

/** Words failures for people. The JDK's own messages would show anchors and staged names. */
final class Failures {
  /** The root as its user gave it; null on a server, which keeps its layout to itself. */
  private final @Nullable Path shownRoot;

  Failures(@Nullable Path shownRoot) {
    this.shownRoot = shownRoot;
  }

  TransferException of(Code code, FilePath path, String predicate) {
    return new TransferException(code, show(path) + " " + predicate);
  }

  TransferException link(FilePath path) {
    return of(
        Code.INVALID, path, "is a symbolic link, which is never followed; name what it points to");
  }

  TransferException hidden(FilePath path) {
    return of(Code.PERMISSION_DENIED, path, "is the server's private directory; use another path");
  }

  TransferException unmounted() {
    return new TransferException(
        Code.STORAGE,
        "the file system of "
            + (shownRoot == null ? "the site's root" : show(FilePath.ROOT))
            + " is no longer mounted; mount it again, then repeat");
  }

  TransferException nameTooLong(FilePath path) {
    return of(Code.INVALID, path, "has a name too long for the file system; shorten it");
  }

  TransferException missing(FilePath path) {
    return of(Code.NOT_FOUND, path, "does not exist; check the path");
  }

  TransferException busy(FilePath path) {
    return of(Code.BUSY, path, "is being written by another transfer; repeat when that has ended");
  }

  TransferException replaced(FilePath path) {
    return of(Code.BUSY, path, "was moved or replaced while in use; repeat when it is at rest");
  }

  TransferException directoryInTheWay(FilePath path) {
    return of(
        Code.ALREADY_EXISTS,
        path,
        "is a directory, which is never replaced; remove it or use another name");
  }

  /** Explains a failure to {@code verb} the path, which needed no space. */
  TransferException reading(String verb, FilePath path, IOException e) {
    if (e instanceof TransferException explained) {
      return explained;
    }
    if (e instanceof NoSuchFileException) {
      return missing(path);
    }
    if (e instanceof FileAlreadyExistsException) {
      return of(Code.ALREADY_EXISTS, path, "already exists; remove it or use another name");
    }
    if (e instanceof ClosedChannelException) {
      return cannot(Code.CANCELLED, verb, path, "the work was stopped; repeat it to resume", e);
    }
    String reason = SystemErrors.reason(e);
    if (e instanceof AccessDeniedException || reason.startsWith("Operation not permitted")) {
      return cannot(
          Code.PERMISSION_DENIED,
          verb,
          path,
          "permission denied; check the owner and mode of it and its directory",
          e);
    }
    if (reason.startsWith("File name too long")) {
      return nameTooLong(path);
    }
    return cannot(Code.STORAGE, verb, path, reason + "; check the file system, then repeat", e);
  }

  /** Explains a failure to make a new name in {@code directory}. */
  TransferException creating(String verb, FilePath path, Directory directory, IOException e) {
    // File systems such as /proc answer "no such file" when asked to make one.
    return e instanceof NoSuchFileException && directory.isInPlace()
        ? cannot(
            Code.PERMISSION_DENIED,
            "create",
            path,
            "its directory takes no new files; write elsewhere",
            e)
        : writing(verb, path, directory, e);
  }

  /** Explains a failure to change something in {@code directory}, whose disk may be full. */
  TransferException writing(String verb, FilePath path, Directory directory, IOException e) {
    TransferException plain = reading(verb, path, e);
    if (e instanceof TransferException || plain.code() != Code.STORAGE) {
      return plain;
    }
    String disk = "its disk";
    try {
      FileStore store = Files.getFileStore(directory.anchor());
      disk =
          "the disk "
              + FilePath.escape(
                  (shownRoot == null ? store.name() : store.toString()).getBytes(UTF_8));
      if (store.isReadOnly()) {
        return cannot(
            Code.PERMISSION_DENIED, verb, path, disk + " is read-only; write elsewhere", e);
      }
    } catch (IOException unlisted) {
      plain.addSuppressed(unlisted);
    }
    boolean overQuota = SystemErrors.isOverQuota(e);
    if (overQuota || SystemErrors.isDiskFull(e, directory.anchor())) {
      String full = overQuota ? "the quota on " + disk + " is used up" : disk + " is full";
      return cannot(
          Code.NO_SPACE, verb, path, full + "; free some space, then repeat to resume", e);
    }
    return plain;
  }

  private TransferException cannot(
      Code code, String verb, FilePath path, String why, IOException cause) {
    return new TransferException(code, "cannot " + verb + " " + show(path) + ": " + why, cause);
  }

  private String show(FilePath path) {
    String root = shownRoot == null ? "" : FilePath.escape(NativePaths.toBytes(shownRoot));
    if (root.isEmpty() || root.equals(".")) {
      return path.toString();
    }
    return path.isRoot() ? root : root + (root.endsWith("/") ? "" : "/") + path;
  }
}
