package org.enablegrid.transfer.internal.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.Zeros;
import org.enablegrid.transfer.internal.journal.Journal;
import org.enablegrid.transfer.internal.journal.RecordedCrcs;
import org.enablegrid.transfer.internal.journal.Sharing;
import org.enablegrid.transfer.internal.whole.WholeFiles;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.StagedFile;
import org.jspecify.annotations.Nullable;

/**
 * Fills one staged file, keeps its journal and the CRC of what it holds, and commits it. Blocks.
 * Its lock lets another transfer close it at any moment, after which it writes nothing.
 */
final class FileWriter {

  private static final long JOURNAL_EVERY_BYTES = 16 << 20;
  private static final long JOURNAL_EVERY_NANOS = 500_000_000;
  static final int MAX_GAPS = 1 << 16;

  private final Disk disk;
  private final Owners owners;
  private final Writer writer;
  private final Headroom headroom;
  private final boolean stream;
  private volatile FileInfo info;
  private final @Nullable String subject;
  private final CrcLedger ledger = new CrcLedger();
  private List<Range> held = List.of();
  private volatile RecordedCrcs recorded = RecordedCrcs.NONE;
  private Sharing sharing = Sharing.NEVER;
  private @Nullable StagedFile staged;
  private @Nullable SparseWriter sparse;
  private long journalledBytes;
  private long journalledAtNanos;
  private boolean closed;

  /**
   * @param subject what another transfer is told is being written; null for the file's path
   */
  FileWriter(Disk disk, Owners owners, Writer writer, FileInfo info, @Nullable String subject) {
    this.disk = disk;
    this.owners = owners;
    this.writer = writer;
    this.info = info;
    this.stream = info.sizeBytes() == SinkFile.UNKNOWN_SIZE;
    this.subject = subject;
    this.headroom = new Headroom(disk, info.path());
  }

  Writer writer() {
    return writer;
  }

  /** What an earlier transfer says that it left. Takes no ownership yet. */
  synchronized List<Range> findHeld() throws IOException {
    if (isResumable()) {
      Optional<Journal> usable =
          journal()
              .filter(journal -> writer.mayResume().test(info.path(), journal.owner()))
              .filter(journal -> !journal.sharing().endangers(info));
      held = usable.map(journal -> journal.within(info.sizeBytes())).orElse(List.of());
      recorded = usable.map(journal -> journal.crcs().validFor(info)).orElse(RecordedCrcs.NONE);
      headroom.checkFits(info.sizeBytes() - held.stream().mapToLong(Range::length).sum());
    }
    return held;
  }

  /** Does not block. */
  OptionalInt recordedCrc(Range range) {
    return recorded.crcOf(range);
  }

  private Optional<Journal> journal() throws IOException {
    Optional<byte[]> bytes = disk.storage().readJournal(info.path());
    return bytes.isEmpty() ? Optional.empty() : Journal.parse(bytes.get(), info.path());
  }

  /** Writes what is new in the block, and returns how many bytes that is. */
  synchronized long write(Block block) throws IOException {
    StagedFile file = stage();
    checkBounds(block.range());
    headroom.take(block.isZeros() ? 0 : block.range().length());
    long before = storedBytes();
    for (Range gap : ledger.missing(block.range())) {
      requireNonNull(sparse).write(block.bytes(gap), gap.offset());
    }
    ledger.addMissing(block);
    journalIfDue(file);
    return storedBytes() - before;
  }

  private void journalIfDue(StagedFile file) throws IOException {
    if (isResumable()
        && (ledger.coveredBytes() - journalledBytes >= JOURNAL_EVERY_BYTES
            || System.nanoTime() - journalledAtNanos >= JOURNAL_EVERY_NANOS)) {
      writeJournal(file);
    }
  }

  /**
   * Lets other hosts join the file, and returns the mark by which they do; empty without a journal.
   */
  synchronized String share() throws IOException {
    if (!isResumable()) {
      return "";
    }
    StagedFile file = stage();
    if (sharing.mark().isEmpty()) {
      sharing = Sharing.of(info, file.sizeBytes());
      writeJournal(file);
      // NFS fills a page past the end that it knows with zeros, and would write those too.
      if (sharing.staleBytes() < info.sizeBytes()) {
        file.write(ByteBuffer.allocate(1), info.sizeBytes() - 1);
        file.flush();
      }
    }
    return sharing.mark();
  }

  /** Writes for one who has joined at this very host. The bytes count once they are adopted. */
  synchronized void writeJoined(String mark, ByteBuffer bytes, long offset) throws IOException {
    if (!sharing.admits(mark)) {
      throw busy(writer.description());
    }
    stage().write(bytes, offset);
  }

  /** Counts a range that a joined host has placed, unless some of it counts already. */
  synchronized boolean adopt(Range range, int crc) throws IOException {
    if (sharing.mark().isEmpty()) {
      throw new IllegalArgumentException(info.path() + " is not shared, and adopts nothing");
    }
    StagedFile file = stage();
    checkBounds(range);
    boolean whole = ledger.isMissing(range);
    if (whole) {
      headroom.take(range.length());
      ledger.add(range, crc);
      journalIfDue(file);
    }
    return whole;
  }

  synchronized List<Range> missing(Range range) {
    return ledger.missing(range);
  }

  /** Of a stream, only those before its first gap. */
  private long storedBytes() {
    return stream
        ? ledger.missing(new Range(0, SinkFile.UNKNOWN_SIZE)).get(0).offset()
        : ledger.coveredBytes();
  }

  /** Gives a stream its size and time. Does not block. */
  void endAt(long sizeBytes, Instant modified) {
    FileInfo open = info;
    if (open.sizeBytes() != SinkFile.UNKNOWN_SIZE) {
      throw new IllegalArgumentException(open.path() + " already has its size");
    }
    info = FileInfo.of(open.path(), open.kind(), sizeBytes, modified, open.mode());
  }

  /** Whether a range that an earlier transfer left has this CRC, and so now counts as written. */
  synchronized boolean keep(Range range, int crc) throws IOException {
    StagedFile file = stage();
    checkBounds(range);
    boolean right =
        range.without(held).isEmpty()
            && ledger.isMissing(range)
            && disk.crc(SparseWriter.padded(file), range).equals(OptionalInt.of(crc));
    if (right) {
      ledger.add(range, crc);
    }
    return right;
  }

  /** The ranges that a relay can read, if this is the version that it wants. */
  synchronized List<Range> written(FileInfo version) {
    return isWriting(version) ? ledger.ranges() : List.of();
  }

  /** Fills the buffer, unless those bytes of that version are not staged here. */
  synchronized boolean readWritten(FileInfo version, ByteBuffer into, long offset)
      throws IOException {
    return isWriting(version)
        && ledger.missing(new Range(offset, into.remaining())).isEmpty()
        && Disk.fill(SparseWriter.padded(requireNonNull(staged)), into, offset);
  }

  private boolean isWriting(FileInfo version) {
    return staged != null
        && version.sizeBytes() == info.sizeBytes()
        && version.modified().equals(info.modified());
  }

  private void checkBounds(Range range) {
    range.checkWithin(info);
    if (ledger.rangeCount() > MAX_GAPS) {
      throw new IllegalArgumentException(
          info.path() + " arrives in more than " + MAX_GAPS + " pieces");
    }
  }

  synchronized boolean isComplete() {
    return storedBytes() >= info.sizeBytes();
  }

  /** Not under the lock, as it is meant to overlap writes. */
  void flush() throws IOException {
    stage().flush();
  }

  synchronized void commit(int wholeCrc, boolean replace) throws IOException {
    StagedFile file = stage();
    if (ledger.wholeCrc() != wholeCrc) {
      throw new TransferException(
          TransferException.Code.CORRUPT,
          "the copy of "
              + info.path()
              + " does not have its source's checksum; check the disks and memory at both ends");
    }
    file.commit(info.sizeBytes(), info.modified(), info.mode(), replace);
    staged = null;
    close(false);
  }

  /** Whether the block is the whole of a file that needs no journal. */
  boolean isWhole(Block block) {
    return !isResumable()
        && block.range().offset() == 0
        && block.range().length() == info.sizeBytes();
  }

  /** Writes and commits a {@link #isWhole whole} block in one step, if the storage can. */
  synchronized boolean tryCommit(Block block, int wholeCrc, boolean replace) throws IOException {
    if (closed
        || staged != null
        || block.crc() != wholeCrc
        || Zeros.hasZeroPage(block.bytes(block.range()))
        || !(disk.storage() instanceof WholeFiles.Provider storage)) {
      return false;
    }
    headroom.take(info.sizeBytes());
    owners.acquire(info.path(), this);
    try {
      closed = storage.wholeFiles().write(info, block.bytes(block.range()), replace);
      return closed;
    } finally {
      owners.release(info.path(), this);
    }
  }

  /** Takes ownership, and names the owner in the journal even if there is nothing to resume. */
  synchronized void claim() throws IOException {
    writeJournal(stage());
  }

  private synchronized StagedFile stage() throws IOException {
    if (closed) {
      throw busy("another transfer, which took it over");
    }
    if (staged != null) {
      return staged;
    }
    owners.acquire(info.path(), this);
    StagedFile file = takeUp();
    staged = file;
    sparse = new SparseWriter(file);
    if (isResumable()) {
      writeJournal(file);
    }
    return file;
  }

  /** Stages the file, afresh if other hosts may yet write other bytes to the one that is there. */
  private StagedFile takeUp() throws IOException {
    StagedFile file = lock();
    try {
      Sharing earlier = journal().map(Journal::sharing).orElse(Sharing.NEVER);
      if (!earlier.endangers(info)) {
        sharing = earlier.inherited();
        return file;
      }
      file.abort();
    } catch (IOException e) {
      file.close();
      throw e;
    }
    return lock();
  }

  private StagedFile lock() throws IOException {
    try {
      return disk.storage().stage(info.path());
    } catch (TransferException e) {
      throw e.code() == TransferException.Code.BUSY ? heldByOtherProcess() : e;
    }
  }

  private TransferException heldByOtherProcess() throws IOException {
    Journal journal = journal().orElse(null);
    if (journal != null && journal.ownerId().equals(writer.id())) {
      return new TransferException(
          TransferException.Code.UNREACHABLE,
          "the host that was lost still holds " + info.path() + "; it lets go within a minute");
    }
    return busy(
        journal == null ? "another transfer" : FilePath.escape(journal.owner().getBytes(UTF_8)));
  }

  TransferException busy(String owner) {
    return new TransferException(
        TransferException.Code.BUSY,
        (subject != null ? subject : info.path())
            + " is being written by "
            + owner
            + "; wait for that to end");
  }

  boolean isResumable() {
    return !stream && info.sizeBytes() > Journal.LARGEST_UNJOURNALLED_BYTES;
  }

  private void writeJournal(StagedFile file) throws IOException {
    // Held ranges stay listed, so that a second interruption during the resume loses none.
    List<Range> ranges = ledger.ranges();
    held.forEach(range -> ranges.addAll(ledger.missing(range)));
    file.writeJournal(
        new Journal(writer.description(), ranges, writer.id(), sharing, recorded.with(info, ledger))
            .toBytes());
    journalledBytes = ledger.coveredBytes();
    journalledAtNanos = System.nanoTime();
  }

  synchronized void close(boolean discard) throws IOException {
    closed = true;
    try (StagedFile file = staged) {
      if (file == null) {
        return;
      }
      if (discard || !isResumable()) {
        file.abort();
      } else {
        writeJournal(file);
      }
    } finally {
      staged = null;
      owners.release(info.path(), this);
    }
  }
}
