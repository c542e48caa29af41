package org.enablegrid.transfer.internal.engine;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.model.FileInfo;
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
  private final Iterator<Origin> origins;
  private final Tally tally;
  private final Backoff backoff;
  private final Outages outages;
  private final Set<Job> active = new LinkedHashSet<>();
  private final CompletableFuture<Optional<TransferException>> done = new CompletableFuture<>();
  private Target target;
  private @Nullable Walk walk;
  private @Nullable Runnable onIdle;

  public Coordinator(
      Loop loop, TransferRequest request, List<Origin> origins, Target target, Tally tally) {
    this.loop = loop;
    this.request = request;
    this.origins = origins.iterator();
    this.target = target;
    this.tally = tally;
    this.backoff = new Backoff(request.retryFor());
    this.outages = new Outages(loop, backoff, tally, this::stop);
  }

  /** Completes on the loop, with what stopped the transfer early, once every handle is closed. */
  public CompletableFuture<Optional<TransferException>> start() {
    if (target.knownDirectory() || target.location().localPath().isPresent()) {
      walkNext();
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
          walkNext();
        },
        failure -> retryOrStop(failure, this::inspectTarget));
  }

  void walkNext() {
    walk = null;
    if (done.isDone()) {
      return;
    }
    if (origins.hasNext()) {
      Walk next = new Walk(this, origins.next(), target, MAX_ACTIVE_ENTRIES - active.size());
      walk = next;
      outages.run(next::start);
    } else {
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
    active.add(job);
    if (job.parent != null) {
      job.parent.partBegan();
    }
    outages.run(job::begin);
  }

  boolean isActive(Job job) {
    return active.contains(job);
  }

  void ended(Job job) {
    if (!active.remove(job)) {
      return;
    }
    backoff.progressed();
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
    tally.found(1, 0);
    tally.ended(route.result(FileResult.Outcome.FAILED, 0, failure), 0);
  }

  /** Whether every other file would meet this failure too. */
  boolean concernsAll(TransferException failure) {
    return switch (failure.code()) {
      case UNREACHABLE, UNAUTHENTICATED, INCOMPATIBLE, NO_SPACE, INTERNAL -> true;
      default -> false;
    };
  }

  void retryOrStop(TransferException failure, Runnable work) {
    if (failure.code() != TransferException.Code.UNREACHABLE) {
      stop(failure);
    } else if (!done.isDone()) {
      outages.retry(failure, work);
    }
  }

  /** Ends the transfer early. What has been staged stays for a resume. */
  public void stop(TransferException cause) {
    finish(Optional.of(cause));
  }

  private void finish(Optional<TransferException> error) {
    outages.close();
    if (walk != null) {
      walk.close();
    }
    List<Job> unfinished = List.copyOf(active);
    active.clear();
    unfinished.forEach(job -> job.closeHandles(false));
    done.complete(error);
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
