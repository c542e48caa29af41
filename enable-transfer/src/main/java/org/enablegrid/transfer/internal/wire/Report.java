package org.enablegrid.transfer.internal.wire;

import java.time.Duration;
import java.util.Optional;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.Tuning;

/** A reply to one of the {@link Orders}. */
public sealed interface Report {

  /**
   * What a survey found.
   *
   * @param problem why no host answered; empty if one did
   * @param bytesPerSecond the bottleneck toward the server; 0 if unknown
   */
  record Reach(String problem, int rttMicros, long bytesPerSecond) implements Report {
    public static Reach none(String problem) {
      return new Reach(problem, 0, 0);
    }

    public boolean connects() {
      return problem.isEmpty();
    }
  }

  record Progressed(Progress totals) implements Report {}

  record FileEnded(
      FilePath path,
      Location source,
      Location destination,
      FileResult.Outcome outcome,
      long sizeBytes,
      Optional<TransferException> failure,
      Optional<String> digest,
      boolean sourceRemoved)
      implements Report, FileResult {
    public FileEnded withFailure(Optional<TransferException> other) {
      return new FileEnded(
          path, source, destination, outcome, sizeBytes, other, digest, sourceRemoved);
    }

    public static FileEnded of(FileResult file) {
      return new FileEnded(
          file.path(),
          file.source(),
          file.destination(),
          file.outcome(),
          file.sizeBytes(),
          file.failure(),
          file.digest(),
          file.sourceRemoved());
    }
  }

  record Tuned(Tuning tuning) implements Report {}

  record Retrying(TransferException cause, Duration delay) implements Report {}

  record Bypassed(Location location, String reason) implements Report {}

  /** An order's last report. */
  record Finished(Optional<TransferException> error) implements Report {}
}
