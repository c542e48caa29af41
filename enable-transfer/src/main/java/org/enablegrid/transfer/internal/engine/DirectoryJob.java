package org.enablegrid.transfer.internal.engine;

import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;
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

  DirectoryJob(Coordinator coordinator, Route route, @Nullable DirectoryJob parent, FileInfo info) {
    super(coordinator, route, parent);
    this.info = info;
  }

  @Override
  Placement placement() {
    TransferRequest request = coordinator.request();
    FileInfo placed =
        info.withPath(route.targetPath()).withMode(request.directoryMode().orElse(info.mode()));
    boolean top = route.relative().isRoot();
    // The directory that takes the contents of another is the user's own, and stays as it is.
    boolean leaveAlone = top && route.nameInTarget().isRoot();
    return new Placement(
        placed,
        leaveAlone ? IfExists.SKIP : request.ifExists(),
        top ? claim(route.item().location()) : "");
  }

  private static String claim(Location source) {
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
    if (!made || unfinished > 0 || sinkFile == null) {
      return;
    }
    if (unlisted) {
      closeHandles(false);
      coordinator.ended(this);
    } else {
      sinkFile.commit(0);
    }
  }

  @Override
  void closeHandles(boolean discard) {
    made = false;
    super.closeHandles(discard);
  }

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
  void failedHere(TransferException failure) {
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
