package org.enablegrid.transfer.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Instant;
import org.enablegrid.transfer.internal.zerocopy.ChannelBacked;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferException.Code;

/** A hidden file beside its target, which a rename commits. A failed commit leaves it open. */
final class LocalStagedFile implements StagedFile, ChannelBacked {
  private final FilePath path;
  private final Claims.Claim claim;
  private final Directory directory;
  private final DirectoryTree tree;
  private final Failures failures;
  private final Journal journal;
  private final PartFile part;
  private final SharedChannel channel;
  private boolean mayHaveJournal;

  /** Takes over the claim, unless it throws. */
  LocalStagedFile(
      FilePath path,
      StagingNames names,
      Claims.Claim claim,
      DirectoryTree tree,
      Volumes volumes,
      Failures failures)
      throws IOException {
    this.path = path;
    this.claim = claim;
    this.tree = tree;
    this.failures = failures;
    directory = claim.directory();
    journal = new Journal(directory, names);
    part = new PartFile(path, directory.anchor().resolve(names.part()), failures);
    channel = new SharedChannel(part.acquire(directory, volumes, journal), part);
    mayHaveJournal = part.isInherited();
  }

  @Override
  public long sizeBytes() throws IOException {
    try {
      return channel.sizeBytes();
    } catch (IOException e) {
      throw failures.reading("examine", path, e);
    }
  }

  @Override
  public int read(ByteBuffer into, long offset) throws IOException {
    try {
      return channel.read(into, offset);
    } catch (IOException e) {
      throw failures.reading("read", path, e);
    }
  }

  @Override
  public FileChannel channel() {
    return channel.getOrClosed();
  }

  @Override
  public void write(ByteBuffer from, long offset) throws IOException {
    try {
      channel.write(from, offset);
    } catch (IOException e) {
      throw writeFailure(e);
    }
  }

  @Override
  public void flush() throws IOException {
    try {
      channel.force(false);
    } catch (IOException e) {
      throw writeFailure(e);
    }
  }

  @Override
  public synchronized void writeJournal(byte[] bytes) throws IOException {
    if (bytes.length > Journal.MAX_BYTES) {
      throw failures.of(
          Code.INVALID,
          path,
          "cannot have a journal of " + bytes.length + " bytes; the limit is " + Journal.MAX_BYTES);
    }
    try {
      channel.get(); // Fails once closed, when the anchor may lead anywhere.
      mayHaveJournal = true;
      journal.write(bytes);
    } catch (IOException e) {
      throw writeFailure(e);
    }
  }

  @Override
  public synchronized void commit(long sizeBytes, Instant modified, int mode, boolean replace)
      throws IOException {
    try {
      resize(sizeBytes);
      part.setAttributes(channel.get(), modified, mode);
      channel.force(true);
      if (!directory.isInPlaceWith(part.path().getFileName(), part.key())) {
        checkDirectoryInPlace();
        part.checkInPlace();
      }
      // Before the rename, after which the journal's name may be a new owner's.
      deleteJournal();
      part.publish(directory.entry(path), replace);
    } catch (IOException e) {
      throw writeFailure(e);
    }
    close();
  }

  private void resize(long sizeBytes) throws IOException {
    long heldBytes = channel.sizeBytes();
    if (heldBytes > sizeBytes) {
      channel.get().truncate(sizeBytes);
    } else if (heldBytes < sizeBytes) {
      channel.write(ByteBuffer.allocate(1), sizeBytes - 1);
    }
  }

  private void checkDirectoryInPlace() throws IOException {
    try (Directory current = tree.open(directory.path())) {
      if (!current.key().equals(directory.key())) {
        throw failures.replaced(directory.path());
      }
    }
  }

  @Override
  public synchronized void abort() throws IOException {
    try (Closeable self = this) {
      if (!channel.isClosed() && part.isInPlace()) {
        deleteJournal();
        Files.deleteIfExists(part.path());
      }
    } catch (IOException e) {
      throw failures.reading("remove the unfinished copy of", path, e);
    }
  }

  private void deleteJournal() throws IOException {
    if (mayHaveJournal) {
      journal.delete();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (!channel.isClosed()) {
      try (claim) {
        channel.close();
      } catch (IOException e) {
        throw failures.reading("close", path, e);
      }
    }
  }

  private TransferException writeFailure(IOException e) {
    return failures.writing("write", path, directory, e);
  }
}
