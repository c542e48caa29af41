package org.enablegrid.transfer.internal.local;

import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
import org.jspecify.annotations.Nullable;

/**
 * A regular file being written. Its blocks go to the disk in batches, one batch at a time, as
 * writers of one file would only queue on its inode's lock. Flushes run beside them.
 */
final class LocalFile extends LocalEntry {
  /** The flush before the commit then finds little left to do. */
  private static final long FLUSH_EVERY_BYTES = 16 << 20;

  private static final int MAX_UNVERIFIED_RANGES = 1 << 20;

  private record Claimed(Range range, int crc) {}

  private record Written(long bytes, boolean kept, boolean committed) {}

  private final FileWriter writer;
  private final ArrayDeque<Claimed> toVerify = new ArrayDeque<>(0);
  private final ArrayDeque<Claimed> toAdopt = new ArrayDeque<>(0);
  private @Nullable CompletableFuture<String> toShare;
  private List<Block> toWrite = new ArrayList<>(1);
  private OptionalInt wholeCrc = OptionalInt.empty();
  private long missingBytes;
  private long unflushedBytes;
  private boolean flushing;
  private boolean touched;
  private volatile @Nullable FileInfo replaced;

  LocalFile(Destination destination, Placement placement, Events events) {
    super(destination, placement, events);
    this.missingBytes = info.sizeBytes();
    this.writer =
        new FileWriter(destination.disk, destination.owners, destination.writer, info, null);
    destination.owners.arrivals.expect(info.path());
  }

  @Override
  void begin(boolean parentIsNew) {
    // Even a directory that this transfer made holds part of a large file after an outage.
    if (parentIsNew && placement.ifExists() == IfExists.REPLACE && !writer.isResumable()) {
      events.wanted(List.of());
      return;
    }
    runTask(this::inspect, Runnable::run);
  }

  private Runnable inspect() throws IOException {
    Optional<FileResult.Outcome> skipped =
        destination.existing().reasonToSkip(placement, this::noteReplaced);
    if (skipped.isPresent()) {
      return () -> end(skipped.get());
    }
    List<Range> held = writer.findHeld();
    return () -> events.wanted(held);
  }

  private void noteReplaced(FileInfo found) {
    markReplacing();
    replaced = placement.ifExists() == IfExists.REPLACE ? found.withPath(info.path()) : null;
  }

  private boolean mayReplaceNow() throws IOException {
    FileInfo found = replaced;
    if (found != null) {
      destination.existing().checkUnchanged(found, info);
    }
    return destination.existing().mayReplace(placement);
  }

  @Override
  public void write(Block block) {
    destination.inflow.admit(block, this::isClosed, this::take);
  }

  private void take(Block block) {
    if (isClosed()) {
      block.release();
      return;
    }
    toWrite.add(block);
    advanceIfIdle();
  }

  @Override
  public OptionalInt recordedCrc(Range held) {
    return writer.recordedCrc(held);
  }

  @Override
  public void keep(Range range, int crc) {
    if (toVerify.size() >= MAX_UNVERIFIED_RANGES) {
      events.lost(range);
      return;
    }
    toVerify.add(new Claimed(range, crc));
    advanceIfIdle();
  }

  @Override
  public CompletableFuture<String> share() {
    CompletableFuture<String> mark = new CompletableFuture<>();
    toShare = mark;
    advanceIfIdle();
    return mark;
  }

  @Override
  public void adopt(Range range, int crc) {
    if (toAdopt.size() >= MAX_UNVERIFIED_RANGES) {
      events.lost(range);
      return;
    }
    toAdopt.add(new Claimed(range, crc));
    advanceIfIdle();
  }

  @Override
  public void endAt(long sizeBytes, Instant modified) {
    writer.endAt(sizeBytes, modified);
    missingBytes -= UNKNOWN_SIZE - sizeBytes;
  }

  @Override
  public void commit(int crc) {
    wholeCrc = OptionalInt.of(crc);
    advanceIfIdle();
  }

  @Override
  void advance() {
    // A flush reports a write error only once, so the commit must wait to hear from it.
    OptionalInt commitAs = flushing ? OptionalInt.empty() : wholeCrc;
    if (!touched && toWrite.size() == 1 && writer.isWhole(toWrite.get(0))) {
      // Its CRC is on its way, and then one visit to the disk will do.
      commitAs.ifPresent(this::commitWhole);
    } else if (!toWrite.isEmpty() || (missingBytes <= 0 && commitAs.isPresent())) {
      List<Block> blocks = toWrite;
      toWrite = new ArrayList<>(1);
      touched = true;
      runTask(() -> write(blocks, commitAs), this::written);
    } else if (toShare != null) {
      touched = true;
      runTask(writer::share, toShare::complete);
      toShare = null;
    } else if (!toAdopt.isEmpty()) {
      List<Claimed> placed = List.copyOf(toAdopt);
      toAdopt.clear();
      runTask(() -> adoptAll(placed), Runnable::run);
    } else if (!toVerify.isEmpty()) {
      verify(toVerify.remove());
    }
  }

  private void commitWhole(int crc) {
    Block block = toWrite.remove(0);
    touched = true;
    runTask(() -> writeWhole(block, crc), this::written);
  }

  private Written writeWhole(Block block, int crc) throws IOException {
    boolean declined = false;
    try {
      declined = !writer.tryCommit(block, crc, mayReplaceNow());
    } finally {
      if (!declined) {
        block.release();
      }
    }
    if (!declined) {
      report(null);
      hasUnflushedName = true;
      block.markWritten();
    }
    return declined
        ? write(List.of(block), OptionalInt.of(crc))
        : new Written(info.sizeBytes(), false, true);
  }

  private Written write(List<Block> blocks, OptionalInt commitAs) throws IOException {
    long bytes = 0;
    Iterator<Block> unwritten = blocks.iterator();
    try {
      while (unwritten.hasNext()) {
        Block block = unwritten.next();
        try {
          bytes += writer.write(block);
          block.markWritten();
        } finally {
          block.release();
        }
      }
    } finally {
      unwritten.forEachRemaining(Block::release);
    }
    boolean commit = commitAs.isPresent() && writer.isComplete();
    if (commit) {
      writer.commit(commitAs.getAsInt(), mayReplaceNow());
      report(null);
      hasUnflushedName = true;
    }
    return new Written(bytes, false, commit);
  }

  private Runnable adoptAll(List<Claimed> placed) throws IOException {
    List<Range> lost = new ArrayList<>();
    long bytes = 0;
    for (Claimed claimed : placed) {
      if (writer.adopt(claimed.range, claimed.crc)) {
        bytes += claimed.range.length();
      } else {
        lost.addAll(writer.missing(claimed.range));
      }
    }
    Written adopted = new Written(bytes, false, false);
    return () -> {
      lost.forEach(events::lost);
      written(adopted);
    };
  }

  private void verify(Claimed claimed) {
    touched = true;
    runTask(
        () -> writer.keep(claimed.range, claimed.crc),
        right -> {
          if (right) {
            written(new Written(claimed.range.length(), true, false));
          } else {
            events.lost(claimed.range);
          }
        });
  }

  private void written(Written written) {
    destination.owners.arrivals.changed(info.path());
    if (written.committed) {
      touched = false;
      endWhenFlushed();
      return;
    }
    missingBytes -= written.bytes;
    unflushedBytes += written.bytes;
    flushIfDue();
    events.stored(written.bytes, written.kept);
  }

  private void flushIfDue() {
    if (flushing || unflushedBytes < FLUSH_EVERY_BYTES || missingBytes == 0) {
      return;
    }
    flushing = true;
    unflushedBytes = 0;
    destination.disk.run(
        () -> {
          writer.flush();
          return true;
        },
        flushed -> {
          flushing = false;
          advanceIfIdle();
        },
        this::fail);
  }

  @Override
  Optional<Closeable> release(boolean discard) {
    destination.owners.arrivals.settle(info.path());
    toWrite.forEach(Block::release);
    toWrite.clear();
    return touched ? Optional.of(() -> writer.close(discard)) : Optional.empty();
  }
}
