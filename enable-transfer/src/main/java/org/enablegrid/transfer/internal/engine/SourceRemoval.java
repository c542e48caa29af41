package org.enablegrid.transfer.internal.engine;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * Removes a source once it is proved that nothing is lost: the source is as it was listed, and its
 * copy is another file with the same content.
 */
final class SourceRemoval {
  /** Removing one hard link changes the version of the others, perhaps while they are compared. */
  private static final int TRIES = 3;

  private final Job job;
  private final Route route;
  private final FileInfo listed;
  private final Comparison comparison;
  private final FileResult.Outcome outcome;
  private final Runnable removed;
  private final Consumer<@Nullable TransferException> kept;
  private int triesLeft = TRIES;
  private boolean deleting;

  /**
   * @param kept hears why the source stays, or null if that is no failure
   */
  SourceRemoval(
      Job job,
      FileInfo listed,
      Comparison comparison,
      FileResult.Outcome outcome,
      Runnable removed,
      Consumer<@Nullable TransferException> kept) {
    this.job = job;
    this.route = job.route;
    this.listed = listed;
    this.comparison = comparison;
    this.outcome = outcome;
    this.removed = removed;
    this.kept = kept;
  }

  /** May be called again after an outage. */
  void start() {
    job.then(
        route.source().stat(route.sourcePath()),
        source -> {
          if (source.isEmpty() && deleting) {
            removed.run();
          } else if (source.filter(this::isAsListed).isEmpty()) {
            keepChanged();
          } else {
            job.lookAtTarget(copy -> proveDistinct(source.get(), copy.orElse(null)));
          }
        });
  }

  private boolean isAsListed(FileInfo now) {
    return now.kind() == listed.kind()
        && now.sizeBytes() == listed.sizeBytes()
        && now.modified().equals(listed.modified())
        && Arrays.equals(now.linkTarget(), listed.linkTarget());
  }

  private void proveDistinct(FileInfo source, @Nullable FileInfo copy) {
    if (copy == null) {
      keep(TransferException.Code.NOT_FOUND, "its copy has vanished; repeat the request");
    } else if (source.version() != 0 && source.version() == copy.version()) {
      keepSame();
    } else if (!needsProbe(source)) {
      compare(source, copy);
    } else {
      SharingProbe probe = new SharingProbe(job);
      job.then(
          job.parent == null ? probe.run() : job.parent.isShared(probe::run),
          shared -> {
            if (shared) {
              keepSame();
            } else {
              compare(source, copy);
            }
          });
    }
  }

  /** Two mounts of one file can number it differently. A copy just written is a new file. */
  private boolean needsProbe(FileInfo source) {
    boolean fresh =
        outcome == FileResult.Outcome.COPIED
            && source.version() != 0
            && source.version() == listed.version()
            && !comparison.isByContent()
            && job.coordinator.request().ifExists() != IfExists.OVERWRITE;
    return !fresh
        && route
            .sourcePath()
            .name()
            .toString()
            .equalsIgnoreCase(route.targetPath().name().toString());
  }

  private void compare(FileInfo source, FileInfo copy) {
    comparison.afresh(
        copy,
        equal -> {
          if (equal) {
            job.then(route.source().stat(route.sourcePath()), now -> removeIfStill(source, now));
          } else if (outcome == FileResult.Outcome.KEPT_EXISTING) {
            kept.accept(null);
          } else {
            keep(
                TransferException.Code.CORRUPT,
                "its copy has another checksum; copy it again, comparing by checksum (--checksum)");
          }
        });
  }

  private void removeIfStill(FileInfo compared, Optional<FileInfo> now) {
    if (now.filter(info -> info.version() == compared.version() && isAsListed(info)).isPresent()) {
      deleting = true;
      job.then(route.source().delete(route.sourcePath(), false), deleted -> removed.run());
    } else if (--triesLeft > 0) {
      start();
    } else {
      keepChanged();
    }
  }

  private void keepChanged() {
    keep(TransferException.Code.SOURCE_CHANGED, "it has changed; repeat when it is at rest");
  }

  private void keepSame() {
    keep(
        TransferException.Code.INVALID,
        route.targetLocation() + " is the very same file; choose another destination");
  }

  private void keep(TransferException.Code code, String reason) {
    kept.accept(
        new TransferException(code, route.sourceLocation() + " was not removed, as " + reason));
  }
}
