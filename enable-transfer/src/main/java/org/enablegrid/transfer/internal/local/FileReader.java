package org.enablegrid.transfer.internal.local;

import io.netty.buffer.ByteBuf;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalInt;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.FileVersions;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.Zeros;
import org.enablegrid.transfer.internal.whole.WholeFiles;
import org.enablegrid.transfer.internal.zerocopy.ChannelBacked;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.ReadableFile;
import org.jspecify.annotations.Nullable;

/**
 * Reads one version of a file, and keeps the CRC of what it has read. Blocks; thread-safe. The file
 * is open only while something is unread or being read, as thousands may await their commit.
 */
final class FileReader implements Closeable {
  /** A file that changes early is noticed without reading the rest. */
  private static final long CHECK_EVERY_BYTES = 256 << 20;

  private static final long SMALLEST_REGION_BYTES = 64 << 10;

  private final Disk disk;
  private final FileInfo info;
  private final @Nullable ReadableFile arriving;
  private final CrcLedger ledger = new CrcLedger();
  private @Nullable ReadableFile file;
  private int readers;
  private long checkedAtBytes;
  private boolean sealed;
  private boolean closing;

  /** Whether the file was found unchanged after the last of it had been read. */
  private boolean checkedAfterReading;

  /**
   * @param arriving a relay's copy to read in place of the file, which only its source can vouch
   *     for
   */
  FileReader(Disk disk, FileInfo info, @Nullable ReadableFile arriving) {
    this.disk = disk;
    this.info = info;
    this.arriving = arriving;
  }

  FileInfo info() {
    return info;
  }

  /** Reads a block whose size has been taken from the budget. On failure it is still taken. */
  Block read(Range range, MemoryBudget budget) throws IOException {
    int length = (int) range.length();
    ByteBuf data = Block.allocate(disk.allocator(), length);
    try {
      ByteBuffer bytes = data.writerIndex(data.readerIndex() + length).nioBuffer();
      if (length == info.sizeBytes() && readWhole(bytes.duplicate())) {
        return recorded(new Block(range, Crc32c.of(bytes), data, budget), true);
      }
      try (Use use = new Use()) {
        if (!Disk.fill(use.file, bytes.duplicate(), range.offset())) {
          throw changed();
        }
        return recorded(new Block(range, Crc32c.of(bytes), data, budget), false);
      }
    } catch (IOException | RuntimeException e) {
      data.release();
      throw e;
    }
  }

  private boolean readWhole(ByteBuffer into) {
    if (arriving != null || !(disk.storage() instanceof WholeFiles.Provider storage)) {
      return false;
    }
    FileInfo after = storage.wholeFiles().read(info.path(), into).orElse(null);
    return after != null && FileVersions.isUnchanged(info, after);
  }

  private synchronized Block recorded(Block block, boolean checked) {
    ledger.addMissing(block);
    checkedAfterReading |= checked;
    return block;
  }

  /** As {@link #read}, but leaves the bytes in the page cache, where the kernel sends them from. */
  Block region(Range range, MemoryBudget budget) throws IOException {
    if (range.length() < SMALLEST_REGION_BYTES) {
      return read(range, budget);
    }
    try (Use use = new Use()) {
      if (!(use.file instanceof ChannelBacked backed)) {
        return read(range, budget);
      }
      int crc = digest(range);
      return crc == Zeros.crc(range.length())
          ? read(range, budget)
          : new Block(range, crc, new SharedRegion(backed.channel(), range, new Use()), budget);
    }
  }

  int digest(Range range) throws IOException {
    try (Use use = new Use()) {
      int crc = disk.crc(use.file, range).orElseThrow(this::changed);
      // Where part of the range has been read before, the rest must count too.
      for (List<Range> gaps = record(range, crc); !gaps.isEmpty(); gaps = missing(range)) {
        record(gaps.get(0), disk.crc(use.file, gaps.get(0)).orElseThrow(this::changed));
      }
      return crc;
    }
  }

  /** Counts a range as read if none of it has been, and returns what is still unread of it. */
  private synchronized List<Range> record(Range range, int crc) {
    return ledger.addIfMissing(range, crc) ? List.of() : ledger.missing(range);
  }

  private synchronized List<Range> missing(Range range) {
    return ledger.missing(range);
  }

  /** The whole file's CRC, given once: when all has been read and the file is still the same. */
  OptionalInt seal() throws IOException {
    OptionalInt whole = OptionalInt.empty();
    if (arriving != null) {
      return whole;
    }
    synchronized (this) {
      if (isCovered() && !sealed) {
        sealed = true;
        whole = OptionalInt.of(ledger.wholeCrc());
        if (checkedAfterReading) {
          return whole;
        }
      } else if (ledger.coveredBytes() - checkedAtBytes < CHECK_EVERY_BYTES) {
        return whole;
      }
      checkedAtBytes = ledger.coveredBytes();
    }
    FileInfo now = disk.storage().stat(info.path()).orElseThrow(this::changed);
    if (!FileVersions.isUnchanged(info, now)) {
      throw changed();
    }
    return whole;
  }

  private boolean isCovered() {
    return ledger.coveredBytes() == info.sizeBytes();
  }

  private TransferException changed() {
    return Failures.changed(info.path());
  }

  synchronized boolean isOpen() {
    return file != null;
  }

  @Override
  public synchronized void close() throws IOException {
    closing = true;
    closeIfUnused();
  }

  private void closeIfUnused() throws IOException {
    ReadableFile open = file;
    if (open != null && readers == 0 && (closing || isCovered())) {
      file = null;
      open.close();
    }
  }

  /** Keeps the file open for one read. */
  private final class Use implements Closeable {
    private final ReadableFile file;

    Use() throws IOException {
      synchronized (FileReader.this) {
        ReadableFile open = arriving != null ? arriving : FileReader.this.file;
        this.file = open != null ? open : disk.storage().open(info.path());
        FileReader.this.file = this.file;
        readers++;
      }
    }

    @Override
    public void close() throws IOException {
      synchronized (FileReader.this) {
        readers--;
        closeIfUnused();
      }
    }
  }
}
