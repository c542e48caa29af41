package org.enablegrid.transfer.internal.engine;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/** A directory. It is committed last, as making entries in it would change its time. */
final class DirectoryJob extends Job {
  private final FileInfo info;

  /** Its entries under way, plus one until it has been listed to its end. */
  private long unfinished = 1;

  private boolean made;
  private boolean failed;
  private boolean unlisted;
  private boolean started;
  private boolean empty = true;
  private final CompletableFuture<Boolean> existsAtTarget = new CompletableFuture<>();

  /** In a dry run, how the destination differs. */
  private FileResult.@Nullable Outcome difference;

  private @Nullable CompletableFuture<Boolean> shared;

  DirectoryJob(Coordinator coordinator, Route route, @Nullable DirectoryJob parent, FileInfo info) {
    super(coordinator, route, parent);
    this.info = info;
  }

  /** Puts it under way, after those above it. One that holds nothing selected never starts. */
  void start() {
    if (!started) {
      started = true;
      if (parent != null) {
        parent.start();
      }
      coordinator.add(this);
    }
  }

  boolean isStarted() {
    return started;
  }

  @Override
  void attempt(FilePath targetPath) {
    if (coordinator.request().dryRun()) {
      previewTarget(this::previewed);
    } else {
      sinkFile = sink().write(placement(targetPath), this);
    }
  }

  private void previewed(Optional<FileInfo> found) {
    if (found.isEmpty()) {
      difference = FileResult.Outcome.MISSING;
    } else if (found.get().kind() != FileInfo.Kind.DIRECTORY) {
      difference = FileResult.Outcome.DIFFERENT;
    }
    existsAtTarget.complete(difference == null);
    made = true;
    commitIfDone();
  }

  CompletableFuture<Boolean> existsAtTarget() {
    return existsAtTarget;
  }

  /** Whether source and destination are one directory; asked once for all the files in it. */
  CompletableFuture<Boolean> isShared(Supplier<CompletableFuture<Boolean>> probe) {
    if (shared == null || shared.isCompletedExceptionally()) {
      shared = probe.get();
    }
    return shared;
  }

  private Placement placement(FilePath targetPath) {
    TransferRequest request = coordinator.request();
    FileInfo placed =
        info.withPath(targetPath).withMode(request.directoryMode().orElse(info.mode()));
    boolean top = route.relative().isRoot();
    // The directory that takes the contents of another is the user's own, and stays as it is.
    boolean leaveAlone = top && route.nameInTarget().isRoot();
    return new Placement(
        placed,
        leaveAlone ? IfExists.SKIP : request.ifExists(),
        top ? claim(route.item().location()) : "");
  }

  static String claim(Location source) {
    return source
        .localPath()
        .map(path -> Location.of(path.toAbsolutePath().normalize()))
        .orElse(source)
        .toString();
  }

  /** Whether it or a directory above it failed, which then stands for all below. */
  boolean isAbandoned() {
    return failed || (parent != null && parent.isAbandoned());
  }

  /**
   * It is then never committed, as the mode that kept us out would keep a rerun out of the copy.
   */
  void unlisted() {
    unlisted = true;
  }

  void partBegan() {
    empty = false;
    unfinished++;
  }

  void partEnded() {
    unfinished--;
    commitIfDone();
  }

  @Override
  public void wanted(List<Range> held) {
    coordinator.backoff().answered();
    made = true;
    commitIfDone();
  }

  private void commitIfDone() {
    if (!made || unfinished > 0) {
      return;
    }
    if (sinkFile == null) {
      endPreview();
    } else if (unlisted) {
      closeHandles(false);
      coordinator.ended(this);
    } else {
      sinkFile.commit(0);
    }
  }

  /** A missing directory that holds anything is named through that. */
  private void endPreview() {
    if (difference != null && (empty || difference == FileResult.Outcome.DIFFERENT)) {
      coordinator.tally().ended(route.result(difference, 0, null), 0);
    }
    coordinator.ended(this);
  }

  @Override
  void closeHandles(boolean discard) {
    made = false;
    super.closeHandles(discard);
  }

  @Override
  public void ended(FileResult.Outcome outcome) {
    made = false;
    super.ended(outcome);
  }

  @Override
  void failedHere(TransferException failure) {
    existsAtTarget.completeExceptionally(failure);
    closeHandles(false);
    if (failure.code() == TransferException.Code.BUSY) {
      coordinator.stop(failure);
      return;
    }
    failed = true;
    if (parent == null || !parent.isAbandoned()) {
      coordinator.failedUncounted(route, failure);
    }
    coordinator.ended(this);
  }
}
