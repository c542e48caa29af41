package org.enablegrid.transfer.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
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

  /** Present if the request asks for more than a plain copy. */
  private @Nullable Comparison comparison;

  private @Nullable SourceRemoval removal;

  /** Whether an earlier try wrote the copy, which a later one then finds up to date. */
  private boolean written;

  /** The most that any try has stored. Progress counts only what goes beyond it. */
  private long countedBytes;

  FileJob(Coordinator coordinator, Route route, @Nullable DirectoryJob parent, FileInfo info) {
    super(coordinator, route, parent, info.linkTarget().length);
    this.tally = coordinator.tally();
    this.info = info;
    tally.found(1, info.sizeBytes());
  }

  @Override
  void attempt(FilePath targetPath) {
    TransferRequest request = coordinator.request();
    if (removal != null) {
      removal.start();
      return;
    }
    Comparison look = Comparison.isNeededBy(request) ? new Comparison(this, info) : null;
    comparison = look;
    if (look != null && request.dryRun()) {
      previewTarget(found -> look.against(found, this::compared, this::refuse));
    } else if (look != null && look.isByContent()) {
      lookAtTarget(found -> look.against(found, this::compared, this::refuse));
    } else {
      write(targetPath, request.ifExists());
    }
  }

  private void compared(FileResult.Outcome verdict) {
    TransferRequest request = coordinator.request();
    IfExists ifExists = request.ifExists();
    boolean different = verdict == FileResult.Outcome.DIFFERENT;
    if (verdict == FileResult.Outcome.UP_TO_DATE && ifExists != IfExists.OVERWRITE) {
      ended(verdict);
    } else if (different && ifExists == IfExists.SKIP) {
      ended(FileResult.Outcome.KEPT_EXISTING);
    } else if (different && ifExists == IfExists.FAIL) {
      refuse(Failures.differs(route.targetLocation()));
    } else if (request.dryRun()) {
      ended(verdict == FileResult.Outcome.MISSING ? verdict : FileResult.Outcome.DIFFERENT);
    } else {
      write(route.targetPath(), different ? IfExists.OVERWRITE : ifExists);
    }
  }

  private void write(FilePath targetPath, IfExists ifExists) {
    int mode = coordinator.request().fileMode().orElse(info.mode());
    sinkFile =
        sink().write(new Placement(info.withPath(targetPath).withMode(mode), ifExists, ""), this);
  }

  @Override
  public void wanted(List<Range> held) {
    coordinator.backoff().answered();
    storedBytes = 0;
    SinkFile copy = requireNonNull(sinkFile);
    SourceFile file = route.source().read(info.withPath(route.sourcePath()), this);
    sourceFile = file;
    file.feeds(copy, route.targetPath());
    Tracer tracer = coordinator.loop().tracer();
    for (Range range : new Range(0, info.sizeBytes()).without(held)) {
      if (tracer != null) {
        tracer.request(route.sourcePath(), range.offset(), range.length());
      }
      file.read(range);
    }
    for (Range range : held) {
      copy.recordedCrc(range)
          .ifPresentOrElse(crc -> file.digest(range, crc), () -> file.digest(range));
    }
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
    written |= outcome == FileResult.Outcome.COPIED;
    FileResult.Outcome overall = written ? FileResult.Outcome.COPIED : outcome;
    TransferRequest request = coordinator.request();
    if (comparison == null || request.dryRun()) {
      end(overall, null, false);
      return;
    }
    closeHandles(true);
    Comparison look = comparison;
    Runnable next =
        request.removeSource()
            ? () -> removeSource(look, overall)
            : () -> end(overall, null, false);
    if (outcome == FileResult.Outcome.KEPT_EXISTING) {
      next.run();
    } else {
      look.readCopy(request.digests() && !request.removeSource(), next);
    }
  }

  private void removeSource(Comparison look, FileResult.Outcome outcome) {
    removal =
        new SourceRemoval(
            this,
            info,
            look,
            outcome,
            () -> end(outcome, null, true),
            failure -> end(failure == null ? outcome : FileResult.Outcome.FAILED, failure, false));
    removal.start();
  }

  private void refuse(TransferException failure) {
    end(FileResult.Outcome.FAILED, failure, false);
  }

  private void end(
      FileResult.Outcome outcome, @Nullable TransferException failure, boolean sourceRemoved) {
    // A source that failed to read may be mended, and what came of it is still good.
    closeHandles(failure == null || failure.code() != TransferException.Code.STORAGE);
    tally.ended(
        route.result(
            outcome,
            info.sizeBytes(),
            failure,
            comparison == null ? null : comparison.digest(),
            sourceRemoved),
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
    if (passing && removal == null && --triesLeft > 0) {
      closeHandles(true);
      coordinator.loop().after(SETTLE_NANOS, this::lookAgain);
    } else if (parent != null && parent.isAbandoned()) {
      drop();
    } else {
      refuse(failure);
    }
  }

  /** Ends as if it had never been listed. */
  private void drop() {
    closeHandles(true);
    tally.found(-1, countedBytes - info.sizeBytes());
    coordinator.ended(this);
  }

  private void lookAgain() {
    if (coordinator.isActive(this)) {
      then(route.source().stat(route.sourcePath()), this::restart);
    }
  }

  private void restart(Optional<FileInfo> found) {
    FileInfo now = found.filter(file -> file.kind() == FileInfo.Kind.FILE).orElse(null);
    if (now == null) {
      failed(
          new TransferException(
              TransferException.Code.NOT_FOUND,
              route.sourceLocation() + " vanished while it was read"));
      return;
    }
    if (!coordinator.filter().isOldEnough(now)) {
      drop();
      return;
    }
    tally.found(
        0, Math.max(now.sizeBytes(), countedBytes) - Math.max(info.sizeBytes(), countedBytes));
    info = now;
    begin();
  }
}
