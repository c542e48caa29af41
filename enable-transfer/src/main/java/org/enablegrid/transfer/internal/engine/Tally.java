package org.enablegrid.transfer.internal.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts what a transfer has done, and tells the listener. Lives on the loop. */
public final class Tally {
  private static final int KEPT_FAILURES = 1000;
  private static final Logger LOG = LoggerFactory.getLogger(Tally.class);

  private record Result(
      Progress totals,
      List<FileResult> failures,
      Optional<TransferException> error,
      Optional<Tuning> tuning)
      implements TransferResult {}

  private final TransferListener listener;
  private final long startNanos = System.nanoTime();
  private final List<FileResult> failures = new ArrayList<>();
  private @Nullable Tuning tuning;
  private boolean listed;
  private long filesFound;
  private long filesCopied;
  private long filesSkipped;
  private long filesFailed;
  private long filesDeleted;
  private long filesDiffering;
  private long bytesFound;
  private long bytesDone;
  private long bytesMoved;
  private long bytesResumed;
  private volatile Progress published =
      new Totals(false, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, Duration.ZERO);

  public Tally(TransferListener listener) {
    this.listener = listener;
  }

  void found(int files, long bytes) {
    filesFound += files;
    bytesFound += bytes;
  }

  void listed() {
    listed = true;
  }

  void stored(long bytes, boolean kept) {
    bytesDone += bytes;
    bytesResumed += kept ? bytes : 0;
    bytesMoved += kept ? 0 : bytes;
  }

  /**
   * @param uncountedBytes those of the file that were never reported as stored
   */
  void ended(FileResult result, long uncountedBytes) {
    bytesDone += uncountedBytes;
    switch (result.outcome()) {
      case COPIED -> {
        filesCopied++;
        bytesMoved += uncountedBytes;
      }
      case FAILED -> {
        if (filesFailed++ < KEPT_FAILURES) {
          failures.add(result);
        }
      }
      case DELETED -> filesDeleted++;
      case MISSING, DIFFERENT, EXTRA -> filesDiffering++;
      default -> filesSkipped++;
    }
    tell(() -> listener.fileEnded(result));
  }

  void retrying(TransferException cause, Duration delay) {
    tell(() -> listener.retrying(cause, delay));
  }

  public void tuned(Tuning tuning) {
    this.tuning = tuning;
    tell(() -> listener.tuned(tuning));
  }

  /** The totals last published. Safe from any thread. */
  public Progress published() {
    return published;
  }

  public void publish() {
    Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
    Progress totals =
        new Totals(
            listed,
            filesFound,
            filesCopied,
            filesSkipped,
            filesFailed,
            filesDeleted,
            filesDiffering,
            bytesFound,
            bytesDone,
            bytesMoved,
            bytesResumed,
            elapsed);
    published = totals;
    tell(() -> listener.progressed(totals));
  }

  public TransferResult result(Optional<TransferException> error) {
    publish();
    return new Result(
        published,
        List.copyOf(failures),
        error,
        Optional.ofNullable(bytesMoved > 0 ? tuning : null));
  }

  private static void tell(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException e) {
      LOG.warn("A TransferListener failed", e);
    }
  }
}
