package org.enablegrid.transfer.internal.engine;

import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** One listed entry on its way to the sink, through as many tries as it takes. */
abstract class Job implements SinkFile.Events {
  final Coordinator coordinator;
  final Route route;
  final @Nullable DirectoryJob parent;
  @Nullable SinkFile sinkFile;

  Job(Coordinator coordinator, Route route, @Nullable DirectoryJob parent) {
    this.coordinator = coordinator;
    this.route = route;
    this.parent = parent;
  }

  abstract Placement placement();

  /** A failure that trying again later would not mend. */
  abstract void failedHere(TransferException failure);

  final void begin() {
    if (!coordinator.isActive(this)) {
      return;
    }
    try {
      sinkFile = route.target().sink().write(placement(), this);
    } catch (IllegalArgumentException pathTooLong) {
      failedHere(Failures.from(pathTooLong));
    }
  }

  /** Ends the current try. */
  void closeHandles(boolean discard) {
    if (sinkFile != null) {
      sinkFile.close(discard);
      sinkFile = null;
    }
  }

  @Override
  public final void failed(TransferException failure) {
    if (coordinator.concernsAll(failure)) {
      closeHandles(false);
      coordinator.retryOrStop(failure, this::begin);
    } else {
      failedHere(failure);
    }
  }
}
