package org.enablegrid.transfer.internal.engine;

import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * Runs one transfer: lists while it copies, keeps a bounded number of entries under way, and
 * decides what a failure means. Every step is pipelined, so none costs a round trip per file. Lives
 * on the loop.
 */
public final class Coordinator {
  /** Entries under way. 16 KiB files then cover two round trips of 1 Gbit/s at a second each. */
  public static final int MAX_ACTIVE_ENTRIES = 16_384;

  private final Loop loop;
  private final TransferRequest request;
  private final List<Origin> requested;
  private final Filter filter;
  private final ExpectedFiles expected;
  private final ChecksumTurns checksumTurns;
  private final Tally tally;
  private final Backoff backoff;
  private final Outages outages;
  private final NameWindow names;
  private final Set<Job> active = new LinkedHashSet<>();
  private final CompletableFuture<Optional<TransferException>> done = new CompletableFuture<>();
  private Iterator<Origin> origins = Collections.emptyIterator();
  private Target target;
  private @Nullable Pruning pruning;
  private @Nullable Walk walk;
  private @Nullable Runnable onIdle;

  public Coordinator(
      Loop loop, TransferRequest request, List<Origin> origins, Target target, Tally tally) {
    this.loop = loop;
    this.request = request;
    this.requested = origins;
    this.filter = new Filter(request.selection(), Instant.now());
    this.expected = new ExpectedFiles(request.selection());
    this.checksumTurns = new ChecksumTurns(loop);
    this.target =
        request.selection().pairs().isPresent()
            ? new Target(target.sink(), target.location(), target.path(), true)
            : target;
    this.tally = tally;
    this.backoff = new Backoff(request.retryFor());
    this.outages = new Outages(loop, backoff, tally, this::stop);
    this.names = new NameWindow(job -> outages.run(job::begin));
  }

  /** Completes on the loop, with what stopped the transfer early, once every handle is closed. */
  public CompletableFuture<Optional<TransferException>> start() {
    if (target.knownDirectory() || target.location().localPath().isPresent()) {
      begin();
    } else {
      inspectTarget();
    }
    return done;
  }

  private void inspectTarget() {
    loop.when(
        target.sink().stat(target.path()),
        found -> {
          boolean directory =
              found.filter(info -> info.kind() == FileInfo.Kind.DIRECTORY).isPresent();
          target = new Target(target.sink(), target.location(), target.path(), directory);
          backoff.answered();
          begin();
        },
        failure -> retryOrStop(failure, this::inspectTarget));
  }

  private void begin() {
    if (done.isDone()) {
      return;
    }
    List<Origin> selected;
    try {
      selected = SelectedOrigins.of(request, requested, loop, done::isDone);
    } catch (IllegalArgumentException pathTooLong) {
      stop(Failures.from(pathTooLong));
      return;
    }
    origins = selected.iterator();
    if (Pruning.isNeededBy(request)) {
      Origin origin = selected.get(0);
      Route top =
          Route.of(request, origin.source(), origin.items().get(0), target, FilePath.ROOT, false);
      pruning = new Pruning(this, top, this::walkNext);
      pruning.start();
    } else {
      walkNext();
    }
  }

  void walkNext() {
    pruning = null;
    walk = null;
    if (done.isDone()) {
      return;
    }
    if (origins.hasNext()) {
      Walk next = new Walk(this, origins.next(), target, MAX_ACTIVE_ENTRIES - active.size());
      walk = next;
      outages.run(next::start);
    } else {
      expected.failUnseen(filter, this::failedUncounted);
      tally.listed();
      whenIdle(() -> finish(Optional.empty()));
    }
  }

  void whenIdle(Runnable task) {
    if (active.isEmpty()) {
      task.run();
    } else {
      onIdle = task;
    }
  }

  void add(Job job) {
    if (done.isDone()) {
      return;
    }
    active.add(job);
    if (job.parent != null) {
      job.parent.partBegan();
    }
    names.add(job);
  }

  boolean isActive(Job job) {
    return active.contains(job);
  }

  void ended(Job job) {
    if (!active.remove(job)) {
      return;
    }
    backoff.progressed();
    names.ended(job);
    if (job.parent != null) {
      job.parent.partEnded();
    }
    if (walk != null) {
      walk.allowAnother();
    }
    Runnable task = onIdle;
    if (task != null && active.isEmpty()) {
      onIdle = null;
      task.run();
    }
  }

  /** A failure of something that was not counted among the files found. */
  void failedUncounted(Route route, TransferException failure) {
    tally.failed(route.result(FileResult.Outcome.FAILED, 0, failure));
  }

  /** Whether every other file would meet this failure too. */
  static boolean concernsAll(TransferException failure) {
    return switch (failure.code()) {
      case UNREACHABLE, UNAUTHENTICATED, INCOMPATIBLE, NO_SPACE, INTERNAL -> true;
      default -> false;
    };
  }

  void retryOrStop(TransferException failure, Runnable work) {
    if (failure.code() != TransferException.Code.UNREACHABLE) {
      stop(failure);
    } else if (!done.isDone()) {
      backoff.setAlternative(target.sink().hasUntriedHost());
      outages.retry(failure, work);
    }
  }

  /** Ends the transfer early. What has been staged stays for a resume. */
  public void stop(TransferException cause) {
    finish(Optional.of(cause));
  }

  private void finish(Optional<TransferException> error) {
    outages.close();
    checksumTurns.close();
    if (pruning != null) {
      pruning.close();
    }
    if (walk != null) {
      walk.close();
    }
    List<Job> unfinished = List.copyOf(active);
    active.clear();
    unfinished.forEach(job -> job.closeHandles(false));
    done.complete(error);
  }

  boolean isStopped() {
    return done.isDone();
  }

  Filter filter() {
    return filter;
  }

  ExpectedFiles expected() {
    return expected;
  }

  ChecksumTurns checksumTurns() {
    return checksumTurns;
  }

  Loop loop() {
    return loop;
  }

  TransferRequest request() {
    return request;
  }

  Tally tally() {
    return tally;
  }

  Backoff backoff() {
    return backoff;
  }
}
