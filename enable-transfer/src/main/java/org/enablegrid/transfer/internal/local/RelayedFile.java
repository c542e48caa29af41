package org.enablegrid.transfer.internal.local;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import java.util.function.BiFunction;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.ReadableFile;

/**
 * Passes on each range that is asked for as soon as it has arrived here. It never seals. Lives on
 * the loop.
 */
final class RelayedFile implements SourceFile, SourceFile.Events {
  private record Look(boolean expected, List<Range> present) {}

  private final Disk disk;
  private final Arrivals arrivals;
  private final FilePath path;
  private final ArrivingFile file;
  private final SourceFile.Events events;
  private final SourceFile reader;
  private final Runnable unwatch;
  private final ScheduledFuture<?> grace;
  private List<Range> waiting = new ArrayList<>(1);
  private boolean overdue;
  private boolean looking;
  private boolean stale;
  private boolean closed;

  /**
   * @param readers makes the source that reads the ranges that are present
   */
  RelayedFile(
      Disk disk,
      Owners owners,
      FileInfo info,
      SourceFile.Events events,
      BiFunction<ReadableFile, SourceFile.Events, SourceFile> readers) {
    this.disk = disk;
    this.arrivals = owners.arrivals;
    this.path = info.path();
    this.file = new ArrivingFile(disk.storage(), owners, info);
    this.events = events;
    this.reader = readers.apply(file, this);
    this.unwatch = arrivals.watch(path, () -> disk.loop().execute(this::changed));
    this.grace = disk.loop().after(Arrivals.GRACE_NANOS, this::changed);
    this.overdue = arrivals.wasJustDeclined(path);
  }

  @Override
  public void read(Range range) {
    if (waiting.size() >= FileWriter.MAX_GAPS) {
      throw new IllegalArgumentException(
          "more than " + FileWriter.MAX_GAPS + " ranges of " + path + " are awaited");
    }
    waiting.add(range);
    look();
  }

  @Override
  public void digest(Range range) {
    throw new IllegalArgumentException("a relay gives no CRCs; ask the source");
  }

  /** Its writer has shown itself, or has had its time to. */
  private void changed() {
    overdue = true;
    look();
  }

  private void look() {
    stale = looking;
    if (!looking && !closed && !waiting.isEmpty()) {
      looking = true;
      disk.run(() -> new Look(arrivals.isExpected(path), file.present()), this::seen, this::failed);
    }
  }

  private void seen(Look look) {
    looking = false;
    if (closed) {
      return;
    }
    List<Range> asked = waiting;
    waiting = new ArrayList<>();
    for (Range range : asked) {
      List<Range> absent = range.without(look.present);
      waiting.addAll(absent);
      range.without(absent).forEach(reader::read);
    }
    if (stale) {
      look();
    } else if (overdue && !look.expected && !waiting.isEmpty()) {
      failed(file.notComing());
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      unwatch.run();
      grace.cancel(false);
      reader.close();
    }
  }

  @Override
  public void block(Block block) {
    events.block(block);
  }

  @Override
  public void digested(Range range, int crc) {}

  @Override
  public void sealed(int wholeCrc) {}

  @Override
  public void failed(TransferException failure) {
    if (!closed) {
      close();
      events.failed(failure);
    }
  }
}
