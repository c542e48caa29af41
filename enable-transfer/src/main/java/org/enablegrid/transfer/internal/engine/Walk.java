package org.enablegrid.transfer.internal.engine;

import java.util.ArrayDeque;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Turns the listing of one origin into jobs. */
final class Walk implements ResumedListing.Events {
  private final Coordinator coordinator;
  private final Origin origin;
  private final Target target;
  private final ResumedListing listing;

  /** The directories that the listing is inside, innermost first. */
  private final ArrayDeque<DirectoryJob> entered = new ArrayDeque<>();

  Walk(Coordinator coordinator, Origin origin, Target target, int allowedEntries) {
    this.coordinator = coordinator;
    this.origin = origin;
    this.target = target;
    this.listing =
        new ResumedListing(origin, coordinator.request().recursive() ? Listing.MAX_DEPTH : 0, this);
    listing.allow(allowedEntries);
  }

  void start() {
    listing.start();
  }

  /** An entry has been dealt with, so another may come. */
  void allowAnother() {
    coordinator.tally().unlessHeld(() -> listing.allow(1));
  }

  @Override
  public void entry(int root, FileInfo info) {
    DirectoryJob parent = leaveFor(info.path());
    if (!info.path().isRoot()
        && (parent == null || !parent.route.relative().equals(info.path().parent()))) {
      coordinator.stop(
          new TransferException(
              TransferException.Code.INCOMPATIBLE,
              "the listing of "
                  + origin.items().get(root).location()
                  + " has "
                  + info.path()
                  + " outside its directory; check that the site runs a sound release of Enable"));
      return;
    }
    boolean directory = info.kind() == FileInfo.Kind.DIRECTORY;
    Route route = route(root, info.path(), !directory);
    coordinator.expected().seen(route);
    if (parent == null && directory && !coordinator.request().recursive()) {
      refuse(route, " is a directory; copy it recursively (-r)");
    } else if (parent == null && !directory && route.item().location().isDirectory()) {
      String ending = route.item().location().isContents() ? "/." : "/";
      refuse(route, " is not a directory; name it without the final " + ending);
    } else if (directory) {
      DirectoryJob job = new DirectoryJob(coordinator, route, parent, info);
      entered.push(job);
      if (takes(route, parent, info) && !isProbe(info)) {
        job.start();
      }
    } else if (!takes(route, parent, info)) {
      allowAnother();
    } else if (info.kind() == FileInfo.Kind.SPECIAL) {
      coordinator.tally().found(1, 0);
      coordinator.tally().ended(route.result(FileResult.Outcome.SPECIAL, 0, null), 0);
      allowAnother();
    } else {
      if (parent != null) {
        parent.start();
      }
      coordinator.add(new FileJob(coordinator, route, parent, info));
    }
  }

  private boolean takes(Route route, @Nullable DirectoryJob parent, FileInfo info) {
    FilePath path = route.selected();
    return (parent == null || !parent.isAbandoned())
        && ((path.isRoot() && !route.file()) || coordinator.filter().takes(path, info));
  }

  /** It shows only where source and destination are one directory. */
  private boolean isProbe(FileInfo directory) {
    return coordinator.request().removeSource() && SharingProbe.isProbe(directory.path());
  }

  private void refuse(Route route, String problem) {
    coordinator.failedUncounted(
        route,
        new TransferException(TransferException.Code.INVALID, route.item().location() + problem));
    allowAnother();
  }

  @Override
  public void unreadable(int root, FilePath path, TransferException failure) {
    Route route = route(root, path, false);
    coordinator.expected().unreadable(route);
    if (coordinator.filter().excludesTree(route.selected())) {
      allowAnother();
      return;
    }
    for (DirectoryJob directory : entered) {
      if (directory.route.item().equals(route.item()) && directory.route.relative().equals(path)) {
        directory.unlisted();
      }
    }
    boolean missing = path.isRoot() && failure.code() == TransferException.Code.NOT_FOUND;
    coordinator.failedUncounted(
        route, missing ? Failures.notFound(route.item().location()) : failure);
    allowAnother();
  }

  private Route route(int root, FilePath relative, boolean file) {
    return Route.of(
        coordinator.request(), origin.source(), origin.items().get(root), target, relative, file);
  }

  /** Leaves the directories that do not hold this path, and returns the innermost that does. */
  private @Nullable DirectoryJob leaveFor(FilePath path) {
    while (!entered.isEmpty()
        && (path.isRoot() || !path.startsWith(entered.element().route.relative()))) {
      DirectoryJob left = entered.pop();
      if (left.isStarted()) {
        left.partEnded();
      } else {
        allowAnother();
      }
    }
    return entered.peek();
  }

  @Override
  public void listed() {
    leaveFor(FilePath.ROOT);
    coordinator.walkNext();
  }

  @Override
  public void changed() {
    leaveFor(FilePath.ROOT);
    coordinator.whenIdle(this::start);
  }

  @Override
  public void failed(TransferException failure) {
    coordinator.retryOrStop(failure, this::start);
  }

  void close() {
    listing.close();
  }
}
