package org.enablegrid.transfer.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.enablegrid.transfer.internal.sweep.Sweepable;
import org.enablegrid.transfer.internal.whole.WholeFiles;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileInfo.Kind;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;

/** What {@link LocalStorage} opens: a storage that also has the engine's shortcuts. */
final class TreeStorage implements Storage, WholeFiles.Provider, Sweepable {
  private static final int SETGID = 02000;
  private static final int DIRECTORY_MODE_BITS = 03777;

  private final DirectoryTree tree;
  private final Failures failures;
  private final Claims claims = new Claims();
  private final Volumes volumes = new Volumes();
  private final Renames renames;
  private final SmallFiles smallFiles;

  TreeStorage(DirectoryTree tree, Failures failures, List<Path> hiddenDirectories)
      throws IOException {
    this.renames = new Renames(tree, failures, hiddenDirectories);
    this.tree = tree;
    this.failures = failures;
    this.smallFiles = new SmallFiles(tree, claims, failures);
  }

  @Override
  public Optional<FileInfo> stat(FilePath path) throws IOException {
    try (Directory parent = path.isRoot() ? tree.open(path) : tree.openParent(path)) {
      Inode inode = path.isRoot() ? Inode.of(parent.anchor()) : tree.find(parent, path);
      return inode == null
          ? Optional.empty()
          : Optional.of(inode.describe(path, parent.entry(path)));
    } catch (IOException e) {
      return emptyIfMissing(failures.reading("examine", path, e));
    }
  }

  @Override
  public OptionalLong freeBytes(FilePath path) throws IOException {
    FilePath nearest = path;
    while (!nearest.isRoot()
        && stat(nearest).filter(info -> info.kind() == FileInfo.Kind.DIRECTORY).isEmpty()) {
      nearest = nearest.parent();
    }
    try (Directory directory = tree.open(nearest)) {
      // One statvfs, where a FileStore would first search the table of mounts.
      return OptionalLong.of(directory.anchor().toFile().getUsableSpace());
    } catch (IOException e) {
      throw failures.reading("examine", nearest, e);
    }
  }

  @Override
  public DirectoryReader list(FilePath path) throws IOException {
    try (Directory directory = tree.open(path)) {
      return new LocalDirectoryReader(directory, tree, failures);
    } catch (IOException e) {
      throw failures.reading("list", path, e);
    }
  }

  @Override
  public ReadableFile open(FilePath path) throws IOException {
    try {
      return new LocalFile(path, tree, failures);
    } catch (IOException e) {
      throw failures.reading("read", path, e);
    }
  }

  @Override
  public StagedFile stage(FilePath path) throws IOException {
    try (Directory parent = tree.openParent(path)) {
      StagingNames names = StagingNames.of(path);
      Claims.Claim claim = claim(path, parent, names);
      try {
        return new LocalStagedFile(path, names, claim, tree, volumes, failures);
      } catch (IOException e) {
        claim.close();
        throw failures.creating("write", path, parent, e);
      }
    }
  }

  @Override
  public JoinedFile join(FilePath path) throws IOException {
    try (Directory parent = tree.openParent(path)) {
      return new LocalJoinedFile(path, parent, failures);
    } catch (IOException e) {
      throw failures.reading("write", path, e);
    }
  }

  private Claims.Claim claim(FilePath path, Directory directory, StagingNames names)
      throws TransferException {
    Claims.Claim claim = claims.tryClaim(directory, names);
    if (claim == null) {
      throw failures.busy(path);
    }
    return claim;
  }

  @Override
  public Optional<byte[]> readJournal(FilePath path) throws IOException {
    try (Directory parent = tree.openParent(path)) {
      return new Journal(parent, StagingNames.of(path)).read();
    } catch (IOException e) {
      return emptyIfMissing(failures.reading("read the journal of", path, e));
    }
  }

  private static <T> Optional<T> emptyIfMissing(TransferException failure)
      throws TransferException {
    if (failure.code() != Code.NOT_FOUND) {
      throw failure;
    }
    return Optional.empty();
  }

  @Override
  public boolean createDirectory(FilePath path) throws IOException {
    if (path.isRoot()) {
      tree.open(path).close();
      return false;
    }
    try (Directory parent = tree.openParent(path)) {
      try {
        Files.createDirectory(parent.entry(path));
        return true;
      } catch (FileAlreadyExistsException e) {
        Inode found = tree.find(parent, path);
        if (found != null && found.kind() == Kind.DIRECTORY) {
          return false;
        }
        String kind = found != null && found.kind() == Kind.LINK ? "a symbolic link" : "a file";
        throw failures.of(
            Code.ALREADY_EXISTS,
            path,
            "is " + kind + ", not a directory; remove it or use another name");
      } catch (IOException e) {
        throw failures.creating("create", path, parent, e);
      }
    }
  }

  @Override
  public void createLink(FilePath path, byte[] target, Instant modified) throws IOException {
    if (!Links.isTarget(target)) {
      throw failures.of(
          Code.INVALID,
          path,
          "cannot link to that; give a target of 1 to "
              + FilePath.MAX_BYTES
              + " bytes without a NUL");
    }
    try (Directory parent = tree.openParent(path)) {
      Path entry = parent.entry(path);
      try {
        Links.replace(entry, target, modified);
      } catch (IOException e) {
        throw Files.isDirectory(entry, NOFOLLOW_LINKS)
            ? failures.directoryInTheWay(path)
            : failures.creating("create the link", path, parent, e);
      }
    }
  }

  @Override
  public void setDirectoryAttributes(FilePath path, Instant modified, int mode) throws IOException {
    try (Directory directory = tree.open(path)) {
      int oldMode = Inode.of(directory.anchor()).mode() & 07777;
      int newMode = (mode & DIRECTORY_MODE_BITS) | (oldMode & SETGID);
      Attributes.trySetTime(directory.anchor(), modified);
      // Any chmod by an owner outside the directory's group clears setgid, so spare it one.
      if (newMode != oldMode) {
        Attributes.trySetMode(directory.anchor(), newMode);
      }
    } catch (IOException e) {
      throw failures.reading("set the time and mode of", path, e);
    }
  }

  @Override
  public void flushDirectory(FilePath path) throws IOException {
    try (Directory directory = tree.open(path)) {
      try {
        directory.flush();
      } catch (IOException e) {
        throw failures.writing("flush", path, directory, e);
      }
    }
  }

  @Override
  public void delete(FilePath path) throws IOException {
    try (Directory parent = tree.openParent(path)) {
      if (tree.find(parent, path) == null) {
        throw failures.missing(path);
      }
      try {
        Files.delete(parent.entry(path));
      } catch (DirectoryNotEmptyException e) {
        deleteAbandonedFiles(path);
        Files.delete(parent.entry(path));
      }
      tree.forget(path);
    } catch (DirectoryNotEmptyException e) {
      throw failures.of(Code.INVALID, path, "is not empty; remove what it holds first");
    } catch (IOException e) {
      throw failures.reading("remove", path, e);
    }
  }

  @Override
  public void move(FilePath from, FilePath to, boolean replace) throws IOException {
    renames.move(from, to, replace);
  }

  /** Leaves a directory alone if it holds anything else. */
  private void deleteAbandonedFiles(FilePath path) throws IOException {
    try (Directory directory = tree.open(path)) {
      List<Path> others = new ArrayList<>();
      List<StagingNames> staged = new ArrayList<>();
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory.anchor())) {
        for (Path entry : entries) {
          byte[] name = NativePaths.toBytes(entry.getFileName());
          if (!StagingNames.isReserved(name) || Files.isDirectory(entry, NOFOLLOW_LINKS)) {
            return;
          }
          StagingNames names = StagingNames.ofPart(name);
          if (names == null) {
            others.add(entry);
          } else {
            staged.add(names);
          }
        }
      } catch (DirectoryIteratorException e) {
        throw requireNonNull(e.getCause());
      }
      for (StagingNames names : staged) {
        try (Claims.Claim claim = claim(path, directory, names)) {
          new PartFile(path, directory.anchor().resolve(names.part()), failures)
              .discard(new Journal(directory, names));
        }
      }
      for (Path entry : others) {
        Files.deleteIfExists(entry);
      }
    }
  }

  @Override
  public Duration timePrecision(FilePath path) throws IOException {
    try (Directory directory = tree.open(path)) {
      try {
        return volumes.of(directory).timePrecision();
      } catch (IOException unwritable) {
        // The finest step errs towards copying again, never towards skipping a change.
        return Duration.ofNanos(1);
      }
    }
  }

  @Override
  public void close() throws IOException {
    tree.close();
  }

  @Override
  public WholeFiles wholeFiles() {
    return smallFiles;
  }

  @Override
  public int removeAbandoned(FilePath directory, Instant idleSince, long maxNames)
      throws IOException {
    return new AbandonedFiles(tree, claims, failures)
        .removeAbandoned(directory, idleSince, maxNames);
  }
}
