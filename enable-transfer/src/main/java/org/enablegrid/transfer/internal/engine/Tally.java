package org.enablegrid.transfer.internal.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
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
  /** How many of a transfer's failures its result holds. */
  public static final int KEPT_FAILURES = 1000;

  private static final Logger LOG = LoggerFactory.getLogger(Tally.class);

  private record Result(
      Progress totals,
      List<FileResult> failures,
      Optional<TransferException> error,
      Optional<Tuning> tuning,
      Map<Location, String> bypassed)
      implements TransferResult {}

  private final TransferListener listener;
  private final long startNanos = System.nanoTime();
  private final List<FileResult> failures = new ArrayList<>();
  private final Map<Location, String> bypassed = new LinkedHashMap<>();
  private @Nullable List<Runnable> held;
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

      case DELETED -> filesDeleted++;
      case MISSING, DIFFERENT, EXTRA -> filesDiffering++;
      case FAILED -> filesFailed++;
      default -> filesSkipped++;
    }
    announce(result);
  }

  /** A failure of something that was not among the files found. */
  public void failed(FileResult result) {
    found(1, 0);
    ended(result, 0);
  }

  /** Passes a result on without counting it. */
  public void announce(FileResult result) {
    if (result.outcome() == FileResult.Outcome.FAILED && failures.size() < KEPT_FAILURES) {
      failures.add(result);
    }
    tell(() -> listener.fileEnded(result));
  }

  /** Takes over the counts of a transfer that runs elsewhere. */
  public void mirror(Progress totals) {
    listed = totals.listed();
    filesFound = totals.filesFound();
    filesCopied = totals.filesCopied();
    filesSkipped = totals.filesSkipped();
    filesFailed = totals.filesFailed();
    filesDeleted = totals.filesDeleted();
    filesDiffering = totals.filesDiffering();
    bytesFound = totals.bytesFound();
    bytesDone = totals.bytesDone();
    bytesMoved = totals.bytesMoved();
    bytesResumed = totals.bytesResumed();
  }

  /** They are about to be announced again. */
  public void forgetFailures() {
    failures.clear();
  }

  /** Each reason counts once. A location may have several, as a site's hosts stand under one. */
  public void bypassed(Location location, String reason) {
    if (!bypassed.getOrDefault(location, "").contains(reason)) {
      bypassed.merge(location, reason, (earlier, next) -> earlier + "; " + next);
      tell(() -> listener.bypassed(location, reason));
    }
  }

  /** Says whether the listener is too far behind to hear of more files. */
  public void hold(boolean hold) {
    List<Runnable> waiting = held == null ? new ArrayList<>() : held;
    held = hold ? waiting : null;
    if (!hold) {
      waiting.forEach(Runnable::run);
    }
  }

  void unlessHeld(Runnable task) {
    if (held == null) {
      task.run();
    } else {
      held.add(task);
    }
  }

  public void retrying(TransferException cause, Duration delay) {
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
        Optional.ofNullable(bytesMoved > 0 ? tuning : null),
        Collections.unmodifiableMap(new LinkedHashMap<>(bypassed)));
  }

  public static TransferResult withError(TransferResult result, TransferException error) {
    return new Result(
        result.totals(), result.failures(), Optional.of(error), result.tuning(), result.bypassed());
  }

  private static void tell(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException e) {
      LOG.warn("A TransferListener failed", e);
    }
  }
}
