package org.enablegrid.transfer.internal.remote.ssh;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.DirectoryReader;
import org.enablegrid.transfer.storage.ReadableFile;
import org.enablegrid.transfer.storage.StagedFile;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;

/**
 * A host's files as a storage, so that skipping, staging and resuming are those of a local disk.
 *
 * <p>SFTP has no locks. So the name of a large file's part holds the size and time of its source:
 * two runs that share a part write the same bytes. Any other file gets a name of its own.
 */
final class SftpStorage implements Storage {
  private static final String ATOMIC_RENAME = "posix-rename@openssh.com";
  private static final int SETGID = 02000;
  private static final int MAX_JOURNAL_BYTES = 1 << 20;

  final Remote remote;
  final SftpSession session;
  private final SftpTree tree;
  private final Map<FilePath, String> stems = new ConcurrentHashMap<>();

  SftpStorage(Remote remote, SftpSession session) {
    this.remote = remote;
    this.session = session;
    this.tree = new SftpTree(session);
  }

  /** Whether a file is worth several channels and a journal. */
  static boolean isLarge(FileInfo file) {
    return file.sizeBytes() > 1 << 20;
  }

  /** Says which version of a file is about to be staged. Does not block. */
  void expect(FileInfo file) {
    stems.remove(file.path());
    if (isLarge(file)) {
      byte[] name = file.path().name().toBytes();
      ByteBuffer version = ByteBuffer.allocate(name.length + 3 * Long.BYTES).put(name);
      Instant modified = file.modified();
      version.putLong(file.sizeBytes()).putLong(modified.getEpochSecond());
      version.putLong(modified.getNano());
      stems.put(
          file.path(),
          file.sizeBytes() == SinkFile.UNKNOWN_SIZE
              ? randomStem()
              : UUID.nameUUIDFromBytes(version.array()).toString());
    }
  }

  private static String randomStem() {
    return Long.toHexString(ThreadLocalRandom.current().nextLong());
  }

  private static FilePath beside(FilePath path, String stem, String suffix) {
    return path.parent().resolve(FilePath.of("." + stem + ".egrid-" + suffix));
  }

  @Override
  public Optional<FileInfo> stat(FilePath path) throws IOException {
    return Waiting.on(tree.stat(path));
  }

  @Override
  public DirectoryReader list(FilePath directory) throws IOException {
    Iterator<FileInfo> entries = Waiting.on(tree.children(directory)).iterator();
    return new DirectoryReader() {
      @Override
      public @Nullable FileInfo next() {
        FileInfo entry = entries.hasNext() ? entries.next() : null;
        return entry == null ? null : entry.withPath(directory.resolve(entry.path()));
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public ReadableFile open(FilePath path) throws IOException {
    FileInfo info = stat(path).orElseThrow(() -> Failures.notFound(remote.locate(path)));
    if (info.kind() != FileInfo.Kind.FILE) {
      throw new TransferException(
          TransferException.Code.INVALID, remote.locate(path) + " is no regular file; name one");
    }
    return new SftpReader(
        new SftpFile(session, path, SftpRequest.OPEN_READ, isLarge(info)), info.sizeBytes());
  }

  @Override
  public StagedFile stage(FilePath path) throws IOException {
    String stem = stems.get(path);
    if (stem == null) {
      return new SftpStagedFile(this, path, beside(path, randomStem(), "temp"), null, null);
    }
    FilePath part = beside(path, stem, "part");
    return new SftpStagedFile(this, path, part, beside(path, stem, "journal"), findOwn(part));
  }

  /**
   * A staged file that this account left. Whatever else has its name is removed, and never
   * followed: the name can be guessed, and another's file would stay theirs to change.
   */
  @Nullable FileInfo findOwn(FilePath staged) throws IOException {
    SftpReply seen = session.ask(SftpRequest.about(SftpRequest.LSTAT, staged));
    if (seen.isMissing()) {
      return null;
    }
    OptionalInt owner = seen.expect(SftpReply.ATTRS, "examine", staged).owner();
    FileInfo found = seen.attributes(staged);
    if (found.kind() == FileInfo.Kind.FILE
        && (found.mode() & 0600) == 0600
        && owner.equals(ownerOfNewFile(staged))) {
      return found;
    }
    SftpReply removed = session.ask(SftpRequest.about(SftpRequest.REMOVE, staged));
    if (removed.isDenied()) {
      throw new TransferException(
          TransferException.Code.PERMISSION_DENIED,
          remote.locate(staged) + " is in the way, and not yours; have its owner remove it");
    }
    removed.expectOk("remove", staged);
    return null;
  }

  /** SFTP does not say who we are, and a file system may map that. So an empty file is made. */
  private OptionalInt ownerOfNewFile(FilePath near) throws TransferException {
    SftpFile trial =
        new SftpFile(session, beside(near, randomStem(), "temp"), SftpRequest.OPEN_WRITE, false);
    byte[] handle = Waiting.on(trial.open(SftpStagedFile.CREATE_NEW, near));
    CompletableFuture<SftpReply> seen = trial.home.call(SftpRequest.on(SftpRequest.FSTAT, handle));
    trial.close();
    Waiting.on(trial.home.call(SftpRequest.about(SftpRequest.REMOVE, trial.path)));
    return Waiting.on(seen).expect(SftpReply.ATTRS, "examine", near).owner();
  }

  @Override
  public Optional<byte[]> readJournal(FilePath path) throws IOException {
    String stem = stems.get(path);
    FileInfo journal = stem == null ? null : findOwn(beside(path, stem, "journal"));
    if (journal == null || journal.sizeBytes() > MAX_JOURNAL_BYTES) {
      return Optional.empty();
    }
    ByteBuffer bytes = ByteBuffer.allocate((int) journal.sizeBytes());
    SftpFile file = new SftpFile(session, journal.path(), SftpRequest.OPEN_READ, false);
    try (ReadableFile reader = new SftpReader(file, bytes.capacity())) {
      while (bytes.hasRemaining()) {
        if (reader.read(bytes, bytes.position()) < 0) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(bytes.array());
  }

  @Override
  public boolean createDirectory(FilePath path) throws IOException {
    SftpReply made = session.ask(SftpRequest.about(SftpRequest.MKDIR, path).int32(0));
    if (made.isOk()) {
      return true;
    }
    if (stat(path).orElseThrow(() -> made.failure("create", path)).kind()
        != FileInfo.Kind.DIRECTORY) {
      throw new TransferException(
          TransferException.Code.ALREADY_EXISTS,
          remote.locate(path) + " is not a directory; remove it or use another name");
    }
    return false;
  }

  @Override
  public void createLink(FilePath path, byte[] target, Instant modified) throws IOException {
    FilePath staged = beside(path, randomStem(), "temp");
    // OpenSSH takes the two in the reverse of the draft's order, and other servers follow it.
    session
        .ask(new SftpRequest(SftpRequest.SYMLINK).string(target).path(staged))
        .expectOk("create the link", path);
    try {
      rename(staged, path, true);
    } catch (IOException e) {
      session.call(SftpRequest.about(SftpRequest.REMOVE, staged));
      throw e;
    }
  }

  /** SFTP's own rename never replaces. Without OpenSSH's, the old file steps aside for a moment. */
  void rename(FilePath staged, FilePath path, boolean replace) throws IOException {
    stems.remove(path);
    boolean atomic = replace && session.channel().offers(ATOMIC_RENAME);
    SftpReply renamed =
        atomic
            ? session.ask(SftpRequest.extension(ATOMIC_RENAME).path(staged).path(path))
            : plainRename(staged, path);
    if (renamed.isOk()) {
      return;
    }
    FileInfo inTheWay = stat(path).orElseThrow(() -> renamed.failure("create", path));
    if (!replace || inTheWay.kind() == FileInfo.Kind.DIRECTORY) {
      throw new TransferException(
          TransferException.Code.ALREADY_EXISTS,
          remote.locate(path) + " already exists; remove it or use another name");
    }
    FilePath aside = beside(path, randomStem(), "temp");
    if (atomic || !plainRename(path, aside).isOk()) {
      throw renamed.failure("replace", path);
    }
    SftpReply again = plainRename(staged, path);
    if (!again.isOk()) {
      plainRename(aside, path);
      throw again.failure("replace", path);
    }
    session.ask(SftpRequest.about(SftpRequest.REMOVE, aside));
  }

  private SftpReply plainRename(FilePath from, FilePath to) throws TransferException {
    return session.ask(SftpRequest.about(SftpRequest.RENAME, from).path(to));
  }

  /** As on a disk, a file system that keeps no modes or times is no failure. */
  @Override
  public void setDirectoryAttributes(FilePath directory, Instant modified, int mode)
      throws IOException {
    int inherited = stat(directory).map(found -> found.mode() & SETGID).orElse(0);
    session.ask(
        SftpRequest.about(SftpRequest.SETSTAT, directory).modeAndTime(mode | inherited, modified));
  }

  /** SFTP has no way to. */
  @Override
  public void flushDirectory(FilePath directory) {}

  @Override
  public void delete(FilePath path) throws IOException {
    SftpReply removed = session.ask(SftpRequest.about(SftpRequest.REMOVE, path));
    if (removed.isOk()) {
      return;
    }
    if (stat(path).filter(found -> found.kind() == FileInfo.Kind.DIRECTORY).isEmpty()) {
      throw removed.failure("remove", path);
    }
    List<FileInfo> left = Waiting.on(tree.entries(path));
    if (!left.stream().allMatch(entry -> SftpTree.isStaged(entry.path()))) {
      throw new TransferException(
          TransferException.Code.INVALID,
          remote.locate(path) + " is not empty; remove what it holds first");
    }
    for (FileInfo abandoned : left) {
      session.ask(SftpRequest.about(SftpRequest.REMOVE, abandoned.path()));
    }
    session.ask(SftpRequest.about(SftpRequest.RMDIR, path)).expectOk("remove", path);
  }

  @Override
  public Duration timePrecision(FilePath directory) {
    return Duration.ofSeconds(1);
  }

  @Override
  public void close() {}
}
