package org.enablegrid.transfer.internal.engine;

import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Where one listed entry comes from and goes to. */
record Route(
    Endpoint source, Origin.Item item, Target target, FilePath nameInTarget, FilePath relative) {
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
      try {
        return route.item.prefix().resolve(route.relative);
      } catch (IllegalArgumentException tooLong) {
        return route.item.prefix();
      }
    }

    @Override
    public Location source() {
      return below(route.item.location(), route.relative);
    }

    @Override
    public Location destination() {
      return below(below(route.target.location(), route.nameInTarget), route.relative);
    }

    /** An entry that failed for the length of its path is named by the location above it. */
    private static Location below(Location base, FilePath path) {
      try {
        return base.resolve(path);
      } catch (IllegalArgumentException tooLong) {
        return base;
      }
    }

    @Override
    public String toString() {
      return source() + ": " + failure.map(TransferException::getMessage).orElse(outcome.name());
    }
  }
}
