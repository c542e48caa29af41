package org.enablegrid.transfer.internal.local;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.journal.Journal;
import org.enablegrid.transfer.internal.journal.Sharing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.JoinedFile;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;

/**
 * Writes to a staged file that another session owns, for as long as its journal bears the mark. A
 * host that does not share the owner's file system finds no such journal. Blocks.
 */
final class JoinedWriter implements Closeable {
  private final Storage storage;
  private final Owners owners;
  private final FileInfo info;
  private final String mark;
  private @Nullable JoinedFile file;

  JoinedWriter(Storage storage, Owners owners, FileInfo info, String mark) {
    this.storage = storage;
    this.owners = owners;
    this.info = info;
    this.mark = mark;
  }

  FilePath path() {
    return info.path();
  }

  synchronized void open() throws IOException {
    sharing();
    Optional<FileWriter> owner = owners.admit(this);
    file = owner.isPresent() ? through(owner.get()) : storage.join(info.path());
  }

  /** The owner flushes its own descriptor. */
  private JoinedFile through(FileWriter owner) {
    return new JoinedFile() {
      @Override
      public void write(ByteBuffer from, long offset) throws IOException {
        owner.writeJoined(mark, from, offset);
      }

      @Override
      public void flush() {}

      @Override
      public void close() {}
    };
  }

  /** Writes and flushes the blocks, which stay the caller's. */
  synchronized void write(List<Block> blocks) throws IOException {
    JoinedFile open = file;
    if (open == null) {
      throw notShared();
    }
    long staleBytes = sharing().staleBytes();
    for (Block block : blocks) {
      Range range = block.range();
      range.checkWithin(info);
      if (range.offset() < staleBytes || !block.isZeros()) {
        open.write(block.bytes(range), range.offset());
      }
    }
    open.flush();
  }

  private Sharing sharing() throws IOException {
    byte[] journal = storage.readJournal(info.path()).orElseThrow(this::notShared);
    return Journal.parse(journal, info.path())
        .map(Journal::sharing)
        .filter(sharing -> sharing.admits(mark))
        .orElseThrow(this::notShared);
  }

  private TransferException notShared() {
    return new TransferException(
        TransferException.Code.NOT_FOUND,
        "this host does not see the unfinished copy of "
            + info.path()
            + "; check that the site's hosts serve one file system");
  }

  @Override
  public synchronized void close() throws IOException {
    JoinedFile open = file;
    file = null;
    try {
      if (open != null) {
        open.close();
      }
    } finally {
      owners.leave(this);
    }
  }
}
