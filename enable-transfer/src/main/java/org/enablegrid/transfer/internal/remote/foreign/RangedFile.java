package org.enablegrid.transfer.internal.remote.foreign;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.local.CheckedSourceFile;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** One file of a {@link RangedSource}: what is wanted of it, what has come, and its seal. */
final class RangedFile implements SourceFile {
  /** Fetches in a row that bring nothing, before the failure is the engine's to deal with. */
  private static final int MOST_BARREN_TRIES = 3;

  private static final int MOST_STALLS = 6;

  /** Without seeking, each part that a reader asks for costs the whole file up to it. */
  private static final long LARGEST_UNSEEKABLE_ON_DEMAND_BYTES = 8 << 20;

  private final RangedSource source;
  private final FileInfo info;
  private final RangeReader reader;
  private final Events events;
  private final RangeQueue toRead = new RangeQueue();
  private final RangeQueue toDigest = new RangeQueue();
  private final CrcLedger ledger = new CrcLedger();
  private final Set<Lease> leases = new HashSet<>();
  private long queuedBytes;
  private int barrenTries;
  private boolean seekable = true;
  private int stalls;
  private boolean answered;
  private boolean inOrder;
  private boolean onDemand;
  private boolean sealing;
  private boolean closed;

  RangedFile(RangedSource source, FileInfo info, RangeReader reader, Events events) {
    this.source = source;
    this.info = info;
    this.reader = reader;
    this.events = events;
    if (info.sizeBytes() == 0) {
      source.remote.loop().execute(this::sealIfWhole);
    }
  }

  @Override
  public void feeds(SinkFile destination, FilePath path) {
    inOrder = destination.isSequential();
    reader.readsWhole();
  }

  @Override
  public void read(Range range) {
    onDemand |= CheckedSourceFile.asksForChecks(range);
    enqueue(range, false);
  }

  @Override
  public void digest(Range range) {
    enqueue(range, true);
  }

  @Override
  public void digest(Range range, int knownCrc) {
    source.remote.loop().execute(() -> digested(range, knownCrc));
  }

  void enqueue(Range range, boolean digestOnly) {
    if (range.end() > info.sizeBytes()) {
      throw new IllegalArgumentException(range + " lies past the end of " + info.path());
    }
    (digestOnly ? toDigest : toRead).add(range);
    recount();
  }

  private void recount() {
    long before = queuedBytes;
    queuedBytes = closed ? 0 : toRead.bytes() + toDigest.bytes();
    source.queued(this, queuedBytes - before);
  }

  boolean canLease() {
    return queuedBytes > 0 && (seekable || leases.isEmpty());
  }

  boolean isSeekable() {
    return seekable;
  }

  Lease lease(long wantedBytes, int streams) {
    long mostBytes =
        inOrder ? Math.min(wantedBytes, OrderedBlocks.HOLD_BYTES / 2 / streams) : wantedBytes;
    boolean digestOnly = toRead.bytes() == 0;
    Range range = (digestOnly ? toDigest : toRead).take(seekable ? mostBytes : Long.MAX_VALUE);
    Lease lease = new Lease(source, this, range, digestOnly);
    leases.add(lease);
    recount();
    lease.start(reader);
    return lease;
  }

  void arrived(Block block, boolean digestOnly) {
    barrenTries = 0;
    answered = true;
    if (closed || digestOnly) {
      block.release();
      digested(block.range(), block.crc());
    } else {
      ledger.addMissing(block);
      reader.inspect(block);
      events.block(block.seenFirst(source.remote.loop(), Kind.RECEIVED, info.path()));
      sealIfWhole();
    }
  }

  private void digested(Range range, int crc) {
    if (closed) {
      return;
    }
    if (!ledger.addIfMissing(range, crc)) {
      ledger.missing(range).forEach(this::digest);
    }
    events.digested(range, crc);
    sealIfWhole();
  }

  private void sealIfWhole() {
    if (closed || sealing || onDemand || ledger.coveredBytes() < info.sizeBytes()) {
      return;
    }
    sealing = true;
    source
        .remote
        .loop()
        .when(
            reader.confirm(),
            unchanged -> {
              if (!closed) {
                events.sealed(ledger.wholeCrc());
              }
            },
            this::fail);
  }

  /** Ends a lease, and takes back what it has not brought. */
  void end(Lease lease) {
    if (leases.remove(lease)) {
      source.ended(lease);
      enqueue(lease.stop(), lease.digestOnly);
    }
  }

  boolean hasAnswered() {
    return answered;
  }

  /** Each one doubles the patience, so that a server which is merely slow gets its turn. */
  int stalls() {
    return stalls;
  }

  void stalled(Lease lease) {
    stalls = Math.min(MOST_STALLS, stalls + 1);
    end(lease);
  }

  void failed(Lease lease, TransferException failure) {
    if (!leases.contains(lease)) {
      return;
    }
    end(lease);
    if (failure.code() != TransferException.Code.UNREACHABLE) {
      fail(failure);
    } else if (lease.isBarren() && source.leaseCount() > 0) {
      source.tuner.crowded(source.leaseCount());
    } else if (lease.isBarren() && ++barrenTries >= MOST_BARREN_TRIES) {
      source.tuner.restart();
      fail(failure);
    }
  }

  void cannotSeek() {
    if (onDemand && info.sizeBytes() > LARGEST_UNSEEKABLE_ON_DEMAND_BYTES) {
      fail(
          new TransferException(
              TransferException.Code.INVALID,
              source.remote
                  + " does not serve parts of a file; copy "
                  + info.path()
                  + " to a file, and read that"));
    } else if (seekable) {
      seekable = false;
      List.copyOf(leases).forEach(this::end);
      recount();
    }
  }

  private void fail(TransferException failure) {
    if (!closed) {
      close();
      events.failed(failure);
    }
  }

  @Override
  public void close() {
    closed = true;
    List.copyOf(leases).forEach(this::end);
    recount();
  }
}
