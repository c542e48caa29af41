package org.enablegrid.transfer.storage;

import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.enablegrid.transfer.model.FileInfo.Kind;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;

/** Gives entries of a tree new names, and never copies to do so. */
final class Renames {
  private final DirectoryTree tree;
  private final Failures failures;

  /** The directories above the hidden ones, whose paths must go on leading to them. */
  private final Set<Object> fixedKeys = new HashSet<>();

  Renames(DirectoryTree tree, Failures failures, List<Path> hiddenDirectories) throws IOException {
    this.tree = tree;
    this.failures = failures;
    for (Path hidden : hiddenDirectories) {
      for (Path above = hidden.toRealPath(); above != null; above = above.getParent()) {
        fixedKeys.add(Inode.keyOf(above));
      }
    }
  }

  void move(FilePath from, FilePath to, boolean replace) throws IOException {
    if (to.startsWith(from)) {
      throw failures.of(Code.INVALID, from, "cannot move into itself; choose a name outside it");
    }
    try (Directory oldParent = tree.openParent(from);
        Directory newParent = tree.openParent(to)) {
      Inode moving = tree.find(oldParent, from);
      if (moving == null) {
        throw failures.missing(from);
      }
      if (fixedKeys.contains(moving.key())) {
        throw failures.of(
            Code.PERMISSION_DENIED, from, "holds the server's private directory; leave it there");
      }
      Inode inTheWay = tree.find(newParent, to);
      if (inTheWay != null && inTheWay.kind() == Kind.DIRECTORY) {
        throw failures.directoryInTheWay(to);
      }
      if (inTheWay != null && (!replace || moving.kind() == Kind.DIRECTORY)) {
        throw taken(to);
      }
      if (!replace && moving.kind() == Kind.FILE) {
        moveWithoutReplacing(oldParent.entry(from), newParent.entry(to));
      } else {
        Files.move(oldParent.entry(from), newParent.entry(to), StandardCopyOption.ATOMIC_MOVE);
      }
      tree.forget(from);
    } catch (FileAlreadyExistsException e) {
      throw taken(to);
    } catch (AtomicMoveNotSupportedException e) {
      throw failures.of(Code.INVALID, to, "is on another file system; copy it there instead");
    } catch (IOException e) {
      throw failures.reading("move", from, e);
    }
  }

  /** A link, unlike a rename, fails if the name has just been taken. Not every disk has links. */
  private static void moveWithoutReplacing(Path from, Path to) throws IOException {
    try {
      Files.createLink(to, from);
    } catch (FileAlreadyExistsException taken) {
      throw taken;
    } catch (FileSystemException | UnsupportedOperationException noLink) {
      Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
      return;
    }
    try {
      Files.delete(from);
    } catch (IOException stays) {
      Files.deleteIfExists(to);
      throw stays;
    }
  }

  private TransferException taken(FilePath path) {
    return failures.of(Code.ALREADY_EXISTS, path, "already exists; remove it or use another name");
  }
}
