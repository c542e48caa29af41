package org.enablegrid.transfer.internal.engine;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** One entry on its way to the sink, through as many tries as it takes. */
abstract class Job implements SinkFile.Events {
  final Coordinator coordinator;
  final Route route;
  final @Nullable DirectoryJob parent;

  /** The bytes of its longer path, and of a link's target. */
  final int nameBytes;

  @Nullable SinkFile sinkFile;

  Job(Coordinator coordinator, Route route, @Nullable DirectoryJob parent) {
    this(coordinator, route, parent, 0);
  }

  Job(Coordinator coordinator, Route route, @Nullable DirectoryJob parent, int linkBytes) {
    this.nameBytes = route.longerPathBytes() + linkBytes;
    this.coordinator = coordinator;
    this.route = route;
    this.parent = parent;
  }

  /** Begins a try. */
  abstract void attempt(FilePath targetPath);

  /** A failure that trying again later would not mend. */
  abstract void failedHere(TransferException failure);

  final void begin() {
    if (!coordinator.isActive(this)) {
      return;
    }
    try {
      attempt(route.targetPath());
    } catch (IllegalArgumentException pathTooLong) {
      failedHere(Failures.from(pathTooLong));
    }
  }

  final Endpoint sink() {
    return route.target().sink();
  }

  /** Goes on with an endpoint's answer, or fails the try, unless the transfer has stopped. */
  final <T> void then(CompletableFuture<T> answer, Consumer<T> next) {
    coordinator
        .loop()
        .when(
            answer,
            value -> {
              if (coordinator.isActive(this)) {
                next.accept(value);
              }
            },
            failure -> {
              if (coordinator.isActive(this)) {
                failed(failure);
              }
            });
  }

  /** Looks at what the destination has in the entry's place. */
  final void lookAtTarget(Consumer<Optional<FileInfo>> next) {
    then(
        sink().stat(route.targetPath()),
        found -> {
          coordinator.backoff().answered();
          next.accept(found);
        });
  }

  /** As {@link #lookAtTarget}, in a dry run, where the directory above may not exist. */
  final void previewTarget(Consumer<Optional<FileInfo>> next) {
    if (parent == null) {
      lookAtTarget(next);
      return;
    }
    then(
        parent.existsAtTarget(),
        exists -> {
          if (exists) {
            lookAtTarget(next);
          } else {
            next.accept(Optional.empty());
          }
        });
  }

  /** Ends the current try. */
  void closeHandles(boolean discard) {
    if (sinkFile != null) {
      sinkFile.close(discard);
      sinkFile = null;
    }
  }

  @Override
  public void wanted(List<Range> held) {}

  @Override
  public void stored(long bytes, boolean kept) {}

  @Override
  public void lost(Range range) {}

  @Override
  public void ended(FileResult.Outcome outcome) {
    sinkFile = null;
    coordinator.ended(this);
  }

  @Override
  public final void failed(TransferException failure) {
    if (Coordinator.concernsAll(failure)) {
      closeHandles(false);
      coordinator.retryOrStop(failure, this::begin);
    } else {
      failedHere(failure);
    }
  }
}
