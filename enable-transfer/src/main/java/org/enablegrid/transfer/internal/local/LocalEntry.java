package org.enablegrid.transfer.internal.local;

import java.io.Closeable;
import java.util.Optional;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * What files, links and directories share as they are made: one disk task at a time, and an end.
 */
abstract class LocalEntry implements SinkFile {
  final Destination destination;
  final Placement placement;
  final FileInfo info;
  final Events events;

  /** Until the parent exists, the entry counts as busy. */
  private boolean busy = true;

  private boolean closed;
  private boolean discard;
  private volatile boolean replacing;

  /** Set by the disk task that makes the name. A rerun would find it there, and never flush it. */
  volatile boolean hasUnflushedName;

  LocalEntry(Destination destination, Placement placement, Events events) {
    this.destination = destination;
    this.placement = placement;
    this.info = placement.info();
    this.events = events;
  }

  final SinkFile open() {
    destination.handles.opened();
    destination.visited.entryBegan();
    destination.afterParent(
        info.path(), parentIsNew -> resume(() -> begin(parentIsNew)), this::failTask);
    return this;
  }

  /** The parent directory exists. If it is new, nothing can be in the way. */
  abstract void begin(boolean parentIsNew);

  /** No task runs: starts the next, if there is one. */
  abstract void advance();

  /** Closed and idle: returns what still has to be closed on the disk pool. */
  abstract Optional<Closeable> release(boolean discard);

  final <T> void runTask(DiskPool.Task<T> task, Consumer<T> done) {
    busy = true;
    destination.disk.run(task, value -> resume(() -> done.accept(value)), this::failTask);
  }

  /** Ends the entry as copied, once its name is durable. */
  final void endWhenFlushed() {
    busy = true;
    hasUnflushedName = false;
    destination.flushName(
        info.path(),
        failure ->
            resume(
                () -> failure.ifPresentOrElse(this::fail, () -> end(FileResult.Outcome.COPIED))));
  }

  private void failTask(TransferException failure) {
    resume(() -> fail(failure));
  }

  private void resume(Runnable step) {
    busy = false;
    if (closed) {
      finish();
    } else {
      step.run();
      advanceIfIdle();
    }
  }

  final void advanceIfIdle() {
    if (!busy && !closed) {
      advance();
    }
  }

  final boolean isClosed() {
    return closed;
  }

  final void markReplacing() {
    replacing = true;
  }

  /** A success is told from the task that commits, since the client may leave before it ends. */
  final void report(@Nullable TransferException failure) {
    Oversight.Deed deed = replacing ? Oversight.Deed.OVERWRITE : Oversight.Deed.CREATE;
    destination.disk.report(deed, info.path(), failure);
  }

  final void end(FileResult.Outcome outcome) {
    if (outcome == FileResult.Outcome.KEPT_EXISTING) {
      destination.owners.arrivals.decline(info.path());
    }
    destination.visited.entryEnded();
    close(false);
    events.ended(outcome);
  }

  /** What is staged is kept only where the failure says nothing against it. */
  void fail(TransferException failure) {
    if (!closed) {
      destination.owners.arrivals.decline(info.path());
      report(failure);
      close(failure.code() != TransferException.Code.NO_SPACE);
      events.failed(failure);
    }
  }

  @Override
  public final void close(boolean discard) {
    if (!closed) {
      closed = true;
      this.discard = discard;
      if (!busy) {
        finish();
      }
    }
  }

  private void finish() {
    if (hasUnflushedName) {
      destination.handles.opened();
      destination.flushName(info.path(), failure -> destination.handles.closed());
    }
    release(discard).ifPresentOrElse(destination.handles::close, destination.handles::closed);
  }

  @Override
  public void write(Block block) {
    block.release();
    throw notAFile();
  }

  @Override
  public void keep(Range range, int crc) {
    throw notAFile();
  }

  @Override
  public void commit(int wholeCrc) {
    throw notAFile();
  }

  private IllegalArgumentException notAFile() {
    return new IllegalArgumentException(info.path() + " is not a file, and takes no data");
  }
}
