package org.enablegrid.transfer.internal.reconcile;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.transfer.internal.engine.Tally;
import org.enablegrid.transfer.internal.engine.Totals;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.model.Tuning;

/** Shows the transfers of a {@link Fetch} as one, in which each file ends once. Thread-safe. */
final class FetchTally {
  private final Tally tally;
  private final Map<FileResult.Outcome, Long> outcomes = new HashMap<>();
  private boolean listed;
  private long filesFound;
  private long bytesFound;
  private long endedBytes;
  private long doneBytes;
  private long movedBytes;
  private long resumedBytes;

  FetchTally(TransferListener listener) {
    this.tally = new Tally(listener);
  }

  synchronized void found(int files, long bytes) {
    filesFound += files;
    bytesFound += bytes;
  }

  synchronized void listed() {
    listed = true;
  }

  synchronized void ended(FileResult file, long bytes) {
    outcomes.merge(file.outcome(), 1L, Long::sum);
    endedBytes += bytes;
    tally.announce(file);
  }

  synchronized void bypassed(Location location, String reason) {
    tally.bypassed(location, reason);
  }

  /**
   * The listener of one transfer, which takes from {@code left} the files that end.
   *
   * @param last whether a failure is final
   */
  synchronized TransferListener leg(Map<FilePath, FileRecord> left, boolean last) {
    long endedBefore = endedBytes;
    long movedBefore = movedBytes;
    long resumedBefore = resumedBytes;
    return new TransferListener() {
      @Override
      public void fileEnded(FileResult result) {
        if (last || result.failure().isEmpty()) {
          FileRecord file = left.remove(result.path());
          found(file == null ? 1 : 0, 0);
          ended(result, file == null ? 0 : file.stamp().sizeBytes());
        }
      }

      @Override
      public void progressed(Progress leg) {
        synchronized (FetchTally.this) {
          doneBytes = Math.max(doneBytes, endedBefore + leg.bytesDone());
          movedBytes = movedBefore + leg.bytesMoved();
          resumedBytes = resumedBefore + leg.bytesResumed();
          count();
          tally.publish();
        }
      }

      @Override
      public void retrying(TransferException cause, Duration delay) {
        tally.retrying(cause, delay);
      }

      @Override
      public void tuned(Tuning tuning) {
        tally.tuned(tuning);
      }

      @Override
      public void bypassed(Location location, String reason) {
        FetchTally.this.bypassed(location, reason);
      }
    };
  }

  private void count() {
    long done = Math.min(bytesFound, Math.max(doneBytes, endedBytes));
    tally.mirror(
        new Totals(
            listed,
            filesFound,
            files(FileResult.Outcome.COPIED),
            files(FileResult.Outcome.UP_TO_DATE) + files(FileResult.Outcome.KEPT_EXISTING),
            files(FileResult.Outcome.FAILED),
            0,
            files(FileResult.Outcome.MISSING) + files(FileResult.Outcome.DIFFERENT),
            bytesFound,
            done,
            Math.min(done, movedBytes),
            Math.min(done, resumedBytes),
            Duration.ZERO));
  }

  private long files(FileResult.Outcome outcome) {
    return outcomes.getOrDefault(outcome, 0L);
  }

  Progress published() {
    return tally.published();
  }

  synchronized TransferResult result(Optional<TransferException> error) {
    count();
    return tally.result(error);
  }
}
