package org.enablegrid.transfer.internal.local;

import java.io.IOException;
import java.util.OptionalInt;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.LifeLine;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** Runs a {@link FileReader} on the disk pool when the queue says so, and reports on the loop. */
final class LocalSourceFile implements SourceFile {
  private final Disk disk;
  private final Handles handles;
  private final ReadQueue queue;
  private final FileInfo info;
  private final FileReader reader;
  private final Events events;
  private final long order;
  private int tasks;
  private boolean inHole;
  private boolean takesTurns;
  private boolean closed;

  LocalSourceFile(
      Disk disk, Handles handles, ReadQueue queue, long order, FileReader reader, Events events) {
    this.disk = disk;
    this.handles = handles;
    this.queue = queue;
    this.order = order;
    this.info = reader.info();
    this.reader = reader;
    this.events = events;
    handles.opened();
    disk.report(Oversight.Deed.READ, info.path(), null);
    if (info.sizeBytes() == 0) {
      start(() -> () -> {}, () -> {});
    }
  }

  long order() {
    return order;
  }

  @Override
  public void feeds(SinkFile destination, FilePath path) {
    takesTurns = destination.isSequential();
  }

  boolean takesTurns() {
    return takesTurns;
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public void read(Range range) {
    range.checkWithin(info);
    queue.read(this, range);
  }

  @Override
  public void digest(Range range) {
    range.checkWithin(info);
    queue.digest(this, range);
  }

  void startRead(Range range, ReadPace pace) {
    MemoryBudget memory = pace.memory();
    memory.take(range.length());
    Tracer tracer = disk.loop().tracer();
    LifeLine line =
        tracer == null
            ? null
            : tracer.begin(Kind.ASKED, info.path(), range.offset(), range.length());
    start(
        () -> {
          Block block = pace.regions() ? reader.region(range, memory) : reader.read(range, memory);
          if (line == null) {
            return () -> deliver(block);
          }
          line.passed(Kind.READ);
          return () -> deliver(block.followedBy(line));
        },
        () -> memory.give(range.length()));
  }

  /**
   * Whether the last block was a hole. The next is likely one too, and costs the network nothing.
   */
  boolean isInHole() {
    return inHole;
  }

  private void deliver(Block block) {
    inHole = block.isZeros();
    if (closed) {
      block.release();
    } else {
      events.block(block);
    }
  }

  void startDigest(Range range, Runnable whenEnded) {
    start(
        () -> {
          int crc = reader.digest(range);
          return () -> {
            if (!closed) {
              events.digested(range, crc);
            }
            whenEnded.run();
          };
        },
        whenEnded);
  }

  /** Runs a read, which returns its own report, and seals in the same visit to the disk. */
  private void start(DiskPool.Task<Runnable> read, Runnable ifReadFails) {
    tasks++;
    disk.run(
        () -> withSeal(read.run()),
        report -> {
          report.run();
          taskEnded();
        },
        failure -> {
          fail(failure);
          ifReadFails.run();
          taskEnded();
        });
  }

  private Runnable withSeal(Runnable report) {
    try {
      OptionalInt wholeCrc = reader.seal();
      return () -> {
        // The seal goes first, so that a small file is written and committed in one go.
        if (wholeCrc.isPresent() && !closed) {
          events.sealed(wholeCrc.getAsInt());
        }
        report.run();
      };
    } catch (IOException | RuntimeException e) {
      return () -> {
        fail(Failures.from(e));
        report.run();
      };
    }
  }

  private void fail(TransferException failure) {
    if (!closed) {
      disk.report(Oversight.Deed.READ, info.path(), failure);
      close();
      events.failed(failure);
    }
  }

  private void taskEnded() {
    tasks--;
    releaseIfIdle();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      releaseIfIdle();
    }
  }

  private void releaseIfIdle() {
    if (closed && tasks == 0) {
      if (reader.isOpen()) {
        handles.close(reader);
      } else {
        handles.closed();
      }
    }
  }
}
