package org.enablegrid.transfer.internal.engine;

import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * Where one listed entry comes from and goes to.
 *
 * @param file whether the entry is known not to be a directory
 */
record Route(
    Endpoint source,
    Origin.Item item,
    Target target,
    FilePath nameInTarget,
    FilePath relative,
    boolean file) {
  static Route of(
      TransferRequest request,
      Endpoint source,
      Origin.Item item,
      Target target,
      FilePath relative,
      boolean file) {
    boolean loneFile = file && relative.isRoot();
    boolean merges =
        request.operation() != TransferRequest.Operation.COPY && item.prefix().isRoot();
    boolean named = loneFile ? target.knownDirectory() : !merges;
    return new Route(source, item, target, named ? item.name() : FilePath.ROOT, relative, file);
  }

  /** The route of another path in the same tree. */
  Route to(FilePath other) {
    return new Route(source, item, target, nameInTarget, other, false);
  }

  /** The path as a selection names it. */
  FilePath selected() {
    try {
      return item.selected(relative, !file);
    } catch (IllegalArgumentException tooLong) {
      return item.prefix();
    }
  }

  Location sourceLocation() {
    return below(item.location(), relative);
  }

  Location targetLocation() {
    return below(below(target.location(), nameInTarget), relative);
  }

  /** An entry that failed for the length of its path is named by the location above it. */
  private static Location below(Location base, FilePath path) {
    try {
      return base.resolve(path);
    } catch (IllegalArgumentException tooLong) {
      return base;
    }
  }

  /** Of the source's and the target's, nearly. */
  int longerPathBytes() {
    int targetBytes = target.path().toBytes().length + nameInTarget.toBytes().length;
    return Math.max(item.path().toBytes().length, targetBytes) + relative.toBytes().length;
  }

  FilePath sourcePath() {
    return item.path().resolve(relative);
  }

  FilePath targetPath() {
    return target.path().resolve(nameInTarget).resolve(relative);
  }

  FileResult result(
      FileResult.Outcome outcome, long sizeBytes, @Nullable TransferException failure) {
    return result(outcome, sizeBytes, failure, null, false);
  }

  FileResult result(
      FileResult.Outcome outcome,
      long sizeBytes,
      @Nullable TransferException failure,
      @Nullable String digest,
      boolean sourceRemoved) {
    return new Ended(
        this,
        outcome,
        sizeBytes,
        Optional.ofNullable(failure),
        Optional.ofNullable(digest),
        sourceRemoved);
  }

  /** Locations are built only if someone asks. */
  private record Ended(
      Route route,
      FileResult.Outcome outcome,
      long sizeBytes,
      Optional<TransferException> failure,
      Optional<String> digest,
      boolean sourceRemoved)
      implements FileResult {
    @Override
    public FilePath path() {
      return route.selected();
    }

    @Override
    public Location source() {
      return route.sourceLocation();
    }

    @Override
    public Location destination() {
      return route.targetLocation();
    }

    @Override
    public String toString() {
      return source() + ": " + failure.map(TransferException::getMessage).orElse(outcome.name());
    }
  }
}
