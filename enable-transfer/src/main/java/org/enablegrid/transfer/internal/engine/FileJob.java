package org.enablegrid.transfer.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/** A file or link: asks the source for what the sink lacks, and passes it on. */
final class FileJob extends Job implements SourceFile.Events {
  private static final int TRIES = 3;
  private static final long SETTLE_NANOS = 250_000_000;

  private final Tally tally;
  private FileInfo info;
  private @Nullable SourceFile sourceFile;
  private int triesLeft = TRIES;
  private long storedBytes;

  /** The most that any try has stored. Progress counts only what goes beyond it. */
  private long countedBytes;

  FileJob(Coordinator coordinator, Route route, @Nullable DirectoryJob parent, FileInfo info) {
    super(coordinator, route, parent);
    this.tally = coordinator.tally();
    this.info = info;
    tally.found(1, info.sizeBytes());
  }

  @Override
  Placement placement() {
    TransferRequest request = coordinator.request();
    FileInfo placed =
        info.withPath(route.targetPath()).withMode(request.fileMode().orElse(info.mode()));
    return new Placement(placed, request.ifExists(), "");
  }

  @Override
  public void wanted(List<Range> held) {
    coordinator.backoff().answered();
    storedBytes = 0;
    SourceFile file = route.source().read(info.withPath(route.sourcePath()), this);
    sourceFile = file;
    new Range(0, info.sizeBytes()).without(held).forEach(file::read);
    held.forEach(file::digest);
  }

  @Override
  public void block(Block block) {
    requireNonNull(sinkFile).write(block);
  }

  @Override
  public void digested(Range range, int crc) {
    requireNonNull(sinkFile).keep(range, crc);
  }

  @Override
  public void sealed(int wholeCrc) {
    requireNonNull(sinkFile).commit(wholeCrc);
  }

  @Override
  public void lost(Range range) {
    requireNonNull(sourceFile).read(range);
  }

  @Override
  public void stored(long bytes, boolean kept) {
    storedBytes = Math.min(info.sizeBytes(), storedBytes + bytes);
    if (storedBytes > countedBytes) {
      tally.stored(storedBytes - countedBytes, kept);
      countedBytes = storedBytes;
      coordinator.backoff().progressed();
    }
  }

  @Override
  public void ended(FileResult.Outcome outcome) {
    sinkFile = null;
    end(outcome, null);
  }

  private void end(FileResult.Outcome outcome, @Nullable TransferException failure) {
    // A source that failed to read may be mended, and what came of it is still good.
    closeHandles(failure == null || failure.code() != TransferException.Code.STORAGE);
    tally.ended(
        route.result(outcome, info.sizeBytes(), failure),
        Math.max(0, info.sizeBytes() - countedBytes));
    coordinator.ended(this);
  }

  @Override
  void closeHandles(boolean discard) {
    super.closeHandles(discard);
    if (sourceFile != null) {
      sourceFile.close();
      sourceFile = null;
    }
  }

  @Override
  void failedHere(TransferException failure) {
    boolean passing =
        failure.code() == TransferException.Code.SOURCE_CHANGED
            || failure.code() == TransferException.Code.CORRUPT;
    if (passing && --triesLeft > 0) {
      closeHandles(true);
      coordinator.loop().after(SETTLE_NANOS, this::lookAgain);
    } else if (parent != null && parent.isAbandoned()) {
      closeHandles(true);
      tally.found(-1, countedBytes - info.sizeBytes());
      coordinator.ended(this);
    } else {
      end(FileResult.Outcome.FAILED, failure);
    }
  }

  private void lookAgain() {
    if (coordinator.isActive(this)) {
      coordinator
          .loop()
          .when(route.source().stat(route.sourcePath()), this::restart, this::notSeenAgain);
    }
  }

  private void notSeenAgain(TransferException failure) {
    if (coordinator.isActive(this)) {
      failed(failure);
    }
  }

  private void restart(Optional<FileInfo> found) {
    FileInfo now = found.filter(file -> file.kind() == FileInfo.Kind.FILE).orElse(null);
    if (now == null) {
      notSeenAgain(
          new TransferException(
              TransferException.Code.NOT_FOUND,
              route.item().location().resolve(route.relative()) + " vanished while it was read"));
      return;
    }
    tally.found(
        0, Math.max(now.sizeBytes(), countedBytes) - Math.max(info.sizeBytes(), countedBytes));
    info = now;
    begin();
  }
}
