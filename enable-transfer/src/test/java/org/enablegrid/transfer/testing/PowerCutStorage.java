package org.enablegrid.transfer.testing;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.storage.JoinedFile;
import org.enablegrid.transfer.storage.StagedFile;
import org.enablegrid.transfer.storage.Storage;

/**
 * Local files that keep no more than {@link Storage} promises. It notes how to undo each change
 * until that is flushed, and {@link #cut} then does to the files what a power cut might.
 */
public final class PowerCutStorage extends ForwardingStorage {
  /** A disk's pace, which gives a cut time to fall between a rename and its flush. */
  private static final long FLUSH_NANOS = 20_000_000;

  private interface Action {
    void run() throws IOException;
  }

  /** A change that a flush of {@code path} makes safe. */
  private record Change(long number, FilePath path, Action undo) {}

  private final Path root;
  private final RandomGenerator random;
  private final List<Change> writes = new ArrayList<>();
  private final List<Change> names = new ArrayList<>();
  private final Set<Path> journals = new LinkedHashSet<>();
  private long changes;

  public PowerCutStorage(Storage delegate, Path root, long seed) {
    super(delegate);
    this.root = root;
    this.random = new SplittableRandom(seed);
  }

  /**
   * Loses about half of the unflushed writes and journals. Hold this object's lock to keep further
   * changes out.
   *
   * @param namesToo whether all unflushed names go too, as they do not on a network file system
   */
  public synchronized void cut(boolean namesToo) throws IOException {
    while (!writes.isEmpty()) {
      Change last = writes.remove(writes.size() - 1);
      if (random.nextBoolean()) {
        last.undo.run();
      }
    }
    for (Path journal : journals) {
      if (random.nextBoolean() && Files.exists(journal)) {
        Files.write(journal, new byte[random.nextInt(2) * (int) Files.size(journal)]);
      }
    }
    while (namesToo && !names.isEmpty()) {
      names.remove(names.size() - 1).undo.run();
    }
  }

  @Override
  public StagedFile stage(FilePath path) throws IOException {
    return new Staged(super.stage(path), path);
  }

  /** A joined host's writes wait in its own memory, as in an NFS client's. */
  @Override
  public JoinedFile join(FilePath path) throws IOException {
    JoinedFile file = super.join(path);
    List<Action> cached = new ArrayList<>();
    return new JoinedFile() {
      @Override
      public void write(ByteBuffer from, long offset) {
        ByteBuffer copy = ByteBuffer.allocate(from.remaining()).put(from).flip();
        cached.add(() -> file.write(copy, offset));
      }

      @Override
      public void flush() throws IOException {
        while (!cached.isEmpty()) {
          cached.remove(0).run();
        }
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }

  @Override
  public synchronized boolean createDirectory(FilePath path) throws IOException {
    boolean isNew = super.createDirectory(path);
    if (isNew) {
      names.add(new Change(changes++, path.parent(), () -> remove(local(path))));
    }
    return isNew;
  }

  @Override
  public void createLink(FilePath path, byte[] target, Instant modified) throws IOException {
    giveName(path, () -> super.createLink(path, target, modified));
  }

  @Override
  public void move(FilePath from, FilePath to, boolean replace) throws IOException {
    giveName(to, () -> super.move(from, to, replace));
  }

  @Override
  public void flushDirectory(FilePath path) throws IOException {
    long before;
    synchronized (this) {
      before = changes;
    }
    LockSupport.parkNanos(FLUSH_NANOS);
    super.flushDirectory(path);
    synchronized (this) {
      names.removeIf(change -> change.number < before && change.path.equals(path));
    }
  }

  private synchronized void giveName(FilePath path, Action action) throws IOException {
    Path file = local(path);
    Action undo = () -> remove(file);
    if (Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      byte[] old = Files.readAllBytes(file);
      FileTime modified = Files.getLastModifiedTime(file);
      undo =
          () -> {
            Files.copy(new ByteArrayInputStream(old), file, REPLACE_EXISTING);
            Files.setLastModifiedTime(file, modified);
          };
    }
    action.run();
    names.add(new Change(changes++, path.parent(), undo));
  }

  private Path local(FilePath path) {
    return root.resolve(path.toString());
  }

  private static void remove(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      try (Stream<Path> entries = Files.list(path)) {
        for (Path entry : entries.toList()) {
          remove(entry);
        }
      }
    }
    Files.deleteIfExists(path);
  }

  private final class Staged extends ForwardingStagedFile {
    private final FilePath path;

    Staged(StagedFile delegate, FilePath path) {
      super(delegate);
      this.path = path;
    }

    @Override
    public void write(ByteBuffer from, long offset) throws IOException {
      synchronized (PowerCutStorage.this) {
        ByteBuffer old = ByteBuffer.allocate(from.remaining());
        super.read(old.duplicate(), offset);
        super.write(from, offset);
        writes.add(new Change(changes++, path, () -> restore(old, offset)));
      }
    }

    private void restore(ByteBuffer old, long offset) throws IOException {
      if (Files.exists(beside("part"))) {
        try (FileChannel part = FileChannel.open(beside("part"), StandardOpenOption.WRITE)) {
          part.write(old, offset);
        }
      }
    }

    @Override
    public void writeJournal(byte[] journal) throws IOException {
      synchronized (PowerCutStorage.this) {
        super.writeJournal(journal);
        journals.add(beside("journal"));
      }
    }

    @Override
    public void flush() throws IOException {
      synchronized (PowerCutStorage.this) {
        super.flush();
        writes.removeIf(change -> change.path.equals(path));
      }
    }

    @Override
    public void commit(long sizeBytes, Instant modified, int mode, boolean replace)
        throws IOException {
      flush();
      giveName(path, () -> super.commit(sizeBytes, modified, mode, replace));
    }

    private Path beside(String suffix) {
      return local(path).resolveSibling("." + path.name() + ".egrid-" + suffix);
    }
  }
}
