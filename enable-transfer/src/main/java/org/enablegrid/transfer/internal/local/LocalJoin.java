package org.enablegrid.transfer.internal.local;

import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.model.FileInfo;

/**
 * Runs a {@link JoinedWriter} on the disk pool. Blocks that come during one flush share the next.
 */
final class LocalJoin implements SinkFile {
  private final Destination destination;
  private final JoinedWriter writer;
  private final Events events;
  private final List<Block> toWrite = new ArrayList<>();
  private boolean busy;
  private boolean closed;

  LocalJoin(Destination destination, FileInfo file, String mark, Events events) {
    this.destination = destination;
    this.writer = new JoinedWriter(destination.disk.storage(), destination.owners, file, mark);
    this.events = events;
    destination.handles.opened();
    run(
        () -> {
          writer.open();
          return () -> events.wanted(List.of());
        });
  }

  @Override
  public void write(Block block) {
    destination.inflow.admit(block, () -> closed, this::take);
  }

  private void take(Block block) {
    if (closed) {
      block.release();
      return;
    }
    toWrite.add(block);
    advance();
  }

  private void advance() {
    if (busy || toWrite.isEmpty()) {
      return;
    }
    List<Block> batch = List.copyOf(toWrite);
    toWrite.clear();
    run(
        () -> {
          try {
            writer.write(batch);
            batch.forEach(Block::markWritten);
          } finally {
            batch.forEach(Block::release);
          }
          return () -> report(batch);
        });
  }

  private void report(List<Block> batch) {
    for (Block block : batch) {
      if (!closed) {
        events.placed(block.range(), block.crc());
      }
    }
  }

  /** The task returns its own report. */
  private void run(DiskPool.Task<Runnable> task) {
    busy = true;
    destination.disk.run(
        task,
        this::resume,
        failure ->
            resume(
                () -> {
                  close(false);
                  events.failed(failure);
                }));
  }

  private void resume(Runnable report) {
    busy = false;
    if (closed) {
      destination.handles.close(writer);
    } else {
      report.run();
      advance();
    }
  }

  @Override
  public void keep(Range range, int crc) {
    throw notTheOwner();
  }

  @Override
  public void commit(int wholeCrc) {
    throw notTheOwner();
  }

  private IllegalArgumentException notTheOwner() {
    return new IllegalArgumentException(writer.path() + " was joined, and takes only blocks");
  }

  @Override
  public void close(boolean discard) {
    if (!closed) {
      closed = true;
      toWrite.forEach(Block::release);
      toWrite.clear();
      if (!busy) {
        destination.handles.close(writer);
      }
    }
  }
}
