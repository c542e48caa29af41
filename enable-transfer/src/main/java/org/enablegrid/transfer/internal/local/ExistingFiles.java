package org.enablegrid.transfer.internal.local;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.Storage;

/** Decides whether what a destination already has under a name is to stay. Blocks. */
record ExistingFiles(Storage storage, Writer writer) {
  /** FAT's, the coarsest in use. */
  static final Duration COARSEST_PRECISION = Duration.ofSeconds(2);

  /**
   * Why the entry need not be written; empty if it must.
   *
   * @param ifReplacing is given the entry whose place it is meant to take
   */
  Optional<FileResult.Outcome> reasonToSkip(Placement placement, Consumer<FileInfo> ifReplacing)
      throws IOException {
    FileInfo wanted = placement.info();
    FileInfo found = storage.stat(wanted.path()).orElse(null);
    if (found == null) {
      return Optional.empty();
    }
    boolean forced =
        placement.ifExists() == IfExists.OVERWRITE && found.kind() == FileInfo.Kind.FILE;
    if (!forced && isSame(found, wanted)) {
      return Optional.of(FileResult.Outcome.UP_TO_DATE);
    }
    if (placement.ifExists() == IfExists.SKIP) {
      return Optional.of(FileResult.Outcome.KEPT_EXISTING);
    }
    if (found.kind() == FileInfo.Kind.DIRECTORY || found.kind() == FileInfo.Kind.SPECIAL) {
      String kind = found.kind() == FileInfo.Kind.DIRECTORY ? "directory" : "special file";
      throw new TransferException(
          TransferException.Code.ALREADY_EXISTS,
          wanted.path()
              + " is a "
              + kind
              + " at the destination; remove it or choose another name");
    }
    if (placement.ifExists() == IfExists.FAIL) {
      throw Failures.differs(wanted.path());
    }
    ifReplacing.accept(found);
    if (!mayReplace(placement)) {
      throw new TransferException(
          TransferException.Code.PERMISSION_DENIED,
          wanted.path()
              + " already exists, and the token may not overwrite it; ask the site for one that may");
    }
    return Optional.empty();
  }

  /**
   * Whoever has written a file since it was found to be replaced would lose that work, unless it is
   * the wanted version: a site goes on for a while with the order of a client that was killed.
   */
  void checkUnchanged(FileInfo found, FileInfo wanted) throws IOException {
    FileInfo now = storage.stat(found.path()).orElse(found);
    // Not the version, which also changes when another hard link to the file is replaced.
    boolean changed =
        now.sizeBytes() != found.sizeBytes() || !now.modified().equals(found.modified());
    if (changed && !isSame(now, wanted)) {
      throw new TransferException(
          TransferException.Code.ALREADY_EXISTS,
          found.path() + " changed at the destination during the copy; copy again to replace it");
    }
  }

  boolean mayReplace(Placement placement) {
    return (placement.ifExists() == IfExists.REPLACE || placement.ifExists() == IfExists.OVERWRITE)
        && writer.mayOverwrite().test(placement.info().path());
  }

  private boolean isSame(FileInfo found, FileInfo wanted) throws IOException {
    if (found.kind() != wanted.kind()) {
      return false;
    }
    if (found.kind() == FileInfo.Kind.LINK) {
      return Arrays.equals(found.linkTarget(), wanted.linkTarget());
    }
    Duration apart = Duration.between(found.modified(), wanted.modified()).abs();
    return found.sizeBytes() == wanted.sizeBytes()
        && (apart.isZero()
            || (apart.compareTo(COARSEST_PRECISION) < 0
                && apart.compareTo(storage.timePrecision(found.path().parent())) < 0));
  }
}
