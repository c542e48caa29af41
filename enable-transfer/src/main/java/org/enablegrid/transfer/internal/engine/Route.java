package org.enablegrid.transfer.internal.engine;

import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Source;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Where one listed entry comes from and goes to. */
record Route(
    Source source, Origin.Item item, Target target, FilePath nameInTarget, FilePath relative) {
  FilePath sourcePath() {
    return item.path().resolve(relative);
  }

  FilePath targetPath() {
    return target.path().resolve(nameInTarget).resolve(relative);
  }

  FileResult result(
      FileResult.Outcome outcome, long sizeBytes, @Nullable TransferException failure) {
    return new Ended(this, outcome, sizeBytes, Optional.ofNullable(failure));
  }

  /** Locations are built only if someone asks. */
  private record Ended(
      Route route, FileResult.Outcome outcome, long sizeBytes, Optional<TransferException> failure)
      implements FileResult {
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
