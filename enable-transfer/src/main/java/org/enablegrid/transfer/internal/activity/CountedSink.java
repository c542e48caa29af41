package org.enablegrid.transfer.internal.activity;

import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.meter.TransferMeters;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;

/** An entry being written, which tells an activity what arrives. Lives on the loop. */
final class CountedSink implements SinkFile, SinkFile.Events {
  private final Activity activity;
  private final Activity.OpenFile file;
  private final boolean counts;
  private final SinkFile.Events events;
  private final SinkFile sink;

  /** What joined hosts have placed. They count it themselves. */
  private long adoptedBytes;

  private long sizeBytes;
  private long storedBytes;
  private boolean unfinished;

  /**
   * @param counts whether it is a file that this host commits
   */
  CountedSink(
      Activity activity,
      FileInfo info,
      boolean counts,
      SinkFile.Events events,
      Function<SinkFile.Events, SinkFile> opener) {
    this.activity = activity;
    this.file = activity.opened(info);
    this.sizeBytes = info.kind() == FileInfo.Kind.FILE ? info.sizeBytes() : 0;
    this.counts = counts;
    this.events = events;
    this.sink = opener.apply(this);
  }

  private void setUnfinished(boolean now) {
    if (counts && now != unfinished) {
      unfinished = now;
      activity.countUnfinished(now ? 1 : -1);
    }
  }

  @Override
  public void wanted(List<Range> held) {
    setUnfinished(true);
    events.wanted(held);
  }

  @Override
  public void stored(long bytes, boolean kept) {
    long othersBytes = kept ? bytes : Math.min(bytes, adoptedBytes);
    adoptedBytes -= kept ? 0 : othersBytes;
    storedBytes += bytes;
    activity.passed(file, othersBytes);
    activity.moved(file, TransferMeters.Flow.RECEIVE, bytes - othersBytes);
    events.stored(bytes, kept);
  }

  @Override
  public void placed(Range range, int crc) {
    activity.moved(file, TransferMeters.Flow.RECEIVE, range.length());
    events.placed(range, crc);
  }

  @Override
  public void lost(Range range) {
    adoptedBytes -= Math.min(adoptedBytes, range.length());
    events.lost(range);
  }

  @Override
  public void ended(FileResult.Outcome outcome) {
    setUnfinished(false);
    if (counts && outcome == FileResult.Outcome.COPIED) {
      // A commit stands for the report of the bytes that were written with it.
      activity.moved(
          file, TransferMeters.Flow.RECEIVE, Math.max(0, sizeBytes - storedBytes - adoptedBytes));
      activity.fileCopied();
    }
    events.ended(outcome);
  }

  @Override
  public void failed(TransferException failure) {
    setUnfinished(false);
    activity.fileFailed(failure);
    events.failed(failure);
  }

  @Override
  public void adopt(Range range, int crc) {
    adoptedBytes += range.length();
    sink.adopt(range, crc);
  }

  @Override
  public void close(boolean discard) {
    if (discard) {
      // The client starts it afresh, or reports its own failure.
      setUnfinished(false);
    }
    sink.close(discard);
  }

  @Override
  public void endAt(long sizeBytes, Instant modified) {
    this.sizeBytes = sizeBytes;
    sink.endAt(sizeBytes, modified);
  }

  @Override
  public void write(Block block) {
    sink.write(block);
  }

  @Override
  public boolean isSequential() {
    return sink.isSequential();
  }

  @Override
  public OptionalInt recordedCrc(Range held) {
    return sink.recordedCrc(held);
  }

  @Override
  public void keep(Range range, int crc) {
    sink.keep(range, crc);
  }

  @Override
  public CompletableFuture<String> share() {
    return sink.share();
  }

  @Override
  public void commit(int wholeCrc) {
    sink.commit(wholeCrc);
  }
}
