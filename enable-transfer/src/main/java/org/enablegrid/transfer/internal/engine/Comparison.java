package org.enablegrid.transfer.internal.engine;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/** Compares one version of a file or link with what the destination has, and moves no data. */
final class Comparison {
  private static final int MD5_DIGITS = 32;
  private static final long SECOND_NANOS = 1_000_000_000;

  private final Job job;
  private final Route route;
  private final FileInfo info;
  private final @Nullable String expected;
  private final ChecksumAlgorithm algorithm;

  /** The checksum that the copy is known to have. */
  private @Nullable String copyChecksum;

  Comparison(Job job, FileInfo info) {
    this.job = job;
    this.route = job.route;
    this.info = info;
    this.expected = job.coordinator.request().selection().checksums().get(route.selected());
    this.algorithm =
        expected != null && expected.length() == MD5_DIGITS
            ? ChecksumAlgorithm.MD5
            : ChecksumAlgorithm.SHA256;
  }

  /** Whether a request may ask more of a file than that its size and time match. */
  static boolean isNeededBy(TransferRequest request) {
    return request.dryRun()
        || request.byChecksum()
        || request.digests()
        || request.removeSource()
        || !request.selection().checksums().isEmpty();
  }

  /** Whether size and time do not decide. */
  boolean isByContent() {
    return info.kind() == FileInfo.Kind.FILE
        && (expected != null || job.coordinator.request().byChecksum());
  }

  @Nullable String digest() {
    return copyChecksum == null
        ? null
        : (algorithm == ChecksumAlgorithm.MD5 ? "md5:" : "sha256:") + copyChecksum;
  }

  /**
   * Gives {@code UP_TO_DATE}, {@code MISSING} or {@code DIFFERENT}.
   *
   * @param wrongSource hears instead if the source lacks the checksum that it should have
   */
  void against(
      Optional<FileInfo> found,
      Consumer<FileResult.Outcome> verdict,
      Consumer<TransferException> wrongSource) {
    FileResult.Outcome unequal =
        found.isEmpty() ? FileResult.Outcome.MISSING : FileResult.Outcome.DIFFERENT;
    Consumer<Boolean> decide =
        equal -> verdict.accept(equal ? FileResult.Outcome.UP_TO_DATE : unequal);
    boolean alike = found.filter(this::isAlike).isPresent();
    if (!isByContent()) {
      boolean timeless = info.kind() == FileInfo.Kind.LINK;
      decide.accept(alike && (timeless || isSameTime(found.orElseThrow().modified())));
    } else if (!alike && expected == null) {
      decide.accept(false);
    } else {
      job.then(
          checksums(alike),
          both -> {
            if (expected != null && !expected.equals(both.source)) {
              wrongSource.accept(mismatch(route.sourceLocation(), both.source));
            } else {
              decide.accept(accepts(both));
            }
          });
    }
  }

  /** Reads both ends, whatever their times say. */
  void afresh(FileInfo copy, Consumer<Boolean> equal) {
    if (info.kind() == FileInfo.Kind.FILE && isAlike(copy)) {
      job.then(checksums(true), both -> equal.accept(accepts(both)));
    } else {
      equal.accept(isAlike(copy));
    }
  }

  /** Reads the copy, if its checksum is wanted and not yet known. A wrong one fails the try. */
  void readCopy(boolean wanted, Runnable next) {
    if (info.kind() != FileInfo.Kind.FILE
        || copyChecksum != null
        || (!wanted && expected == null)) {
      next.run();
      return;
    }
    job.then(
        inTurn(() -> ofCopy().exceptionallyCompose(this::ofSourceIfDenied)),
        checksum -> {
          if (expected != null && !expected.equals(checksum)) {
            job.failed(mismatch(route.targetLocation(), checksum));
          } else {
            copyChecksum = checksum;
            next.run();
          }
        });
  }

  /** A drop box cannot be read back. Its copy has matched the source's CRC, or size and time. */
  private CompletableFuture<String> ofSourceIfDenied(Throwable thrown) {
    return Failures.from(thrown).code() == TransferException.Code.PERMISSION_DENIED
            && job.coordinator.isActive(job)
        ? ofSource()
        : CompletableFuture.failedFuture(thrown);
  }

  private record Checksums(String source, String copy) {}

  private CompletableFuture<Checksums> checksums(boolean ofBoth) {
    return inTurn(
        () ->
            ofSource()
                .thenCombine(
                    ofBoth ? ofCopy() : CompletableFuture.completedFuture(""), Checksums::new));
  }

  private boolean accepts(Checksums both) {
    copyChecksum = both.source.equals(both.copy) ? both.copy : null;
    return copyChecksum != null;
  }

  private <T> CompletableFuture<T> inTurn(Supplier<CompletableFuture<T>> work) {
    return job.coordinator.checksumTurns().inTurn(info.sizeBytes(), work);
  }

  private CompletableFuture<String> ofSource() {
    return route.source().checksum(route.sourcePath(), algorithm);
  }

  private CompletableFuture<String> ofCopy() {
    return job.sink().checksum(route.targetPath(), algorithm);
  }

  private boolean isAlike(FileInfo found) {
    return found.kind() == info.kind()
        && found.sizeBytes() == info.sizeBytes()
        && Arrays.equals(found.linkTarget(), info.linkTarget());
  }

  /**
   * A sink learns its precision by making a file, which a dry run may not. So a time with trailing
   * zeros is taken to have been rounded: 10.120 s equals anything within 10 ms.
   */
  private boolean isSameTime(Instant copied) {
    long stepNanos = 1;
    while (stepNanos < SECOND_NANOS
        && copied.get(ChronoField.NANO_OF_SECOND) % (10 * stepNanos) == 0) {
      stepNanos *= 10;
    }
    return Duration.between(copied, info.modified()).abs().compareTo(Duration.ofNanos(stepNanos))
        < 0;
  }

  private TransferException mismatch(Location location, String checksum) {
    return new TransferException(
        TransferException.Code.CORRUPT,
        location
            + " has the checksum "
            + checksum
            + ", not "
            + expected
            + "; restore the file, or correct the list");
  }
}
