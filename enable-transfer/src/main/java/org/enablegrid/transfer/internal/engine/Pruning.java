package org.enablegrid.transfer.internal.engine;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import org.enablegrid.transfer.internal.endpoint.FilePaths;
import org.enablegrid.transfer.internal.endpoint.Placement;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * Deletes what only the destination has, or in a check or dry run names it. It comes before the
 * copy, which so finds the space free and no file in a directory's way.
 */
final class Pruning {
  private final Coordinator coordinator;
  private final Route top;
  private final Runnable next;
  private final Survey survey;

  /** Each batch begins when the one before it has ended. */
  private final ArrayDeque<List<Job>> batches = new ArrayDeque<>();

  /** Directories in which something could not be deleted. */
  private final Set<FilePath> blocked = new HashSet<>();

  Pruning(Coordinator coordinator, Route top, Runnable next) {
    this.coordinator = coordinator;
    this.top = top;
    this.next = next;
    this.survey = new Survey(coordinator, top, this::surveyed);
  }

  static boolean isNeededBy(TransferRequest request) {
    Selection selection = request.selection();
    return request.deletion() != TransferRequest.Deletion.NONE
        || (request.operation() == TransferRequest.Operation.CHECK
            && selection.paths().isEmpty()
            && selection.pairs().isEmpty());
  }

  void start() {
    survey.start();
  }

  void close() {
    survey.close();
    batches.clear();
  }

  private void surveyed() {
    TransferRequest request = coordinator.request();
    TransferException gap = survey.gap().orElse(null);
    TransferException refusal = refusal();
    if (gap != null) {
      String undone =
          request.deletion() == TransferRequest.Deletion.NONE
              ? "extra files were not looked for"
              : "nothing was deleted";
      coordinator.failedUncounted(
          top,
          new TransferException(
              gap.code(), undone + ", as a listing is incomplete: " + gap.getMessage(), gap));
    } else if (request.dryRun()) {
      survey.extras().forEach(extra -> report(extra, FileResult.Outcome.EXTRA));
      if (refusal != null) {
        coordinator.failedUncounted(top, refusal);
      }
    } else if (refusal != null) {
      coordinator.stop(refusal);
      return;
    } else if (!survey.extras().isEmpty()) {
      plan();
    }
    runNextBatch();
  }

  /** An empty source is most often a file system that is not mounted. */
  private @Nullable TransferException refusal() {
    long files = survey.extras().stream().filter(extra -> !isDirectory(extra)).count();
    boolean most = 2 * files > survey.targetFiles();
    if (coordinator.request().deletion() != TransferRequest.Deletion.GUARDED
        || !(most || (files > 0 && survey.sourceFiles() == 0))) {
      return null;
    }
    return new TransferException(
        TransferException.Code.INVALID,
        "this would delete "
            + files
            + " of the "
            + survey.targetFiles()
            + " files in "
            + top.targetLocation()
            + (most ? "" : ", for a source that has none")
            + "; check the source, or force it (--force)");
  }

  private void plan() {
    batches.add(List.of(new Claim()));
    Set<FilePath> parents = new HashSet<>();
    // Files first, then directories from the deepest, so that each is empty at its turn.
    TreeMap<Integer, List<Job>> byDepth = new TreeMap<>();
    for (FileInfo extra : survey.extras()) {
      int depth = isDirectory(extra) ? FilePaths.depth(extra.path()) : Integer.MAX_VALUE;
      byDepth.computeIfAbsent(depth, none -> new ArrayList<>()).add(new Deletion(extra));
      parents.add(extra.path().parent());
    }
    List<Job> unlocks = new ArrayList<>();
    for (FileInfo directory : survey.readOnlyDirectories()) {
      if (parents.contains(directory.path()) && !directory.path().isRoot()) {
        unlocks.add(new Unlock(directory));
      }
    }
    addBatches(unlocks);
    byDepth.descendingMap().values().forEach(this::addBatches);
  }

  private void addBatches(List<Job> jobs) {
    for (int first = 0; first < jobs.size(); first += Coordinator.MAX_ACTIVE_ENTRIES) {
      batches.add(
          jobs.subList(first, Math.min(jobs.size(), first + Coordinator.MAX_ACTIVE_ENTRIES)));
    }
  }

  private void runNextBatch() {
    List<Job> batch = batches.poll();
    if (batch == null) {
      next.run();
    } else {
      batch.forEach(coordinator::add);
      coordinator.whenIdle(this::runNextBatch);
    }
  }

  private void report(FileInfo extra, FileResult.Outcome outcome) {
    if (survey.isWorthNaming(extra)) {
      coordinator.tally().ended(top.to(extra.path()).result(outcome, extra.sizeBytes(), null), 0);
    }
  }

  private static boolean isDirectory(FileInfo info) {
    return info.kind() == FileInfo.Kind.DIRECTORY;
  }

  /** Stops this run before it deletes anything, if another run of the same job is at work. */
  private final class Claim extends Job {
    Claim() {
      super(Pruning.this.coordinator, top, null);
    }

    @Override
    void attempt(FilePath targetPath) {
      FileInfo info = FileInfo.of(targetPath, FileInfo.Kind.DIRECTORY, 0, Instant.now(), 0755);
      String claim = DirectoryJob.claim(route.item().location());
      sinkFile = sink().write(new Placement(info, IfExists.SKIP, claim), this);
    }

    @Override
    public void wanted(List<Range> held) {
      requireNonNull(sinkFile).commit(0);
    }

    @Override
    void failedHere(TransferException failure) {
      coordinator.stop(failure);
    }
  }

  /** A sink makes a directory writable when it is opened. The copy gives it back its mode. */
  private final class Unlock extends Job {
    private final FileInfo info;

    Unlock(FileInfo info) {
      super(Pruning.this.coordinator, top.to(info.path()), null);
      this.info = info;
    }

    @Override
    void attempt(FilePath targetPath) {
      sinkFile = sink().write(new Placement(info.withPath(targetPath), IfExists.REPLACE, ""), this);
    }

    @Override
    public void wanted(List<Range> held) {
      closeHandles(false);
      coordinator.ended(this);
    }

    @Override
    void failedHere(TransferException failure) {
      // The deletions that this was for will say what is wrong.
      wanted(List.of());
    }
  }

  /** Never recursive, so that nothing goes that the survey has not seen. */
  private final class Deletion extends Job {
    private final FileInfo extra;

    Deletion(FileInfo extra) {
      super(Pruning.this.coordinator, top.to(extra.path()), null);
      this.extra = extra;
    }

    @Override
    void attempt(FilePath targetPath) {
      if (blocked.contains(extra.path())) {
        blocked.add(extra.path().parent());
        coordinator.ended(this);
      } else {
        then(sink().delete(targetPath, false), deleted -> gone());
      }
    }

    private void gone() {
      report(extra, FileResult.Outcome.DELETED);
      coordinator.ended(this);
    }

    @Override
    void failedHere(TransferException failure) {
      if (failure.code() == TransferException.Code.NOT_FOUND) {
        gone();
        return;
      }
      blocked.add(extra.path().parent());
      coordinator.failedUncounted(route, failure);
      coordinator.ended(this);
    }
  }
}
