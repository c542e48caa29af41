package org.enablegrid.transfer.internal.local;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * Runs storage calls off the event loops, on as many threads as their latency calls for. A page
 * cache answers in microseconds, where more threads than cores only add switches. Lustre takes 5 ms
 * a call, where only many calls at once give any speed.
 */
public final class DiskPool implements Executor {
  /** Work that may block on storage. */
  public interface Task<T> {
    T run() throws IOException;
  }

  private static final int MAX_WORKERS = 128;

  /** A task longer than this is mostly waiting. */
  private static final long CPU_BOUND_NANOS = 250_000;

  private static final long STUCK_NANOS = 10_000_000;

  private final Executor threads;
  private final Supplier<? extends ScheduledExecutorService> timer;
  private final int cores = Runtime.getRuntime().availableProcessors();
  private final ArrayDeque<Runnable> queue = new ArrayDeque<>();
  private int workers;
  private long typicalNanos;
  private long tasksBegun;
  private boolean watching;

  /** Those found in long tasks at {@link #stuckAtNanos}, and still in them. Others stand in. */
  private int stuckWorkers;

  private long stuckAtNanos;

  /**
   * @param threads starts every task at once, or else bounds the pool itself
   */
  public DiskPool(Executor threads, Supplier<? extends ScheduledExecutorService> timer) {
    this.threads = threads;
    this.timer = timer;
  }

  /** Runs the task, then one of the callbacks on the loop. */
  public <T> void run(
      Loop loop, Task<T> task, Consumer<T> done, Consumer<TransferException> failed) {
    execute(
        () -> {
          try {
            T value = task.run();
            loop.execute(() -> done.accept(value));
          } catch (IOException | RuntimeException | Error thrown) {
            loop.execute(() -> failed.accept(Failures.from(thrown)));
          }
        });
  }

  /** Runs the task, and completes the future on the loop. */
  public <T> CompletableFuture<T> submit(Loop loop, Task<T> task) {
    CompletableFuture<T> future = new CompletableFuture<>();
    run(loop, task, future::complete, future::completeExceptionally);
    return future;
  }

  @Override
  public void execute(Runnable task) {
    synchronized (this) {
      queue.add(task);
    }
    addWorker(false);
  }

  private void addWorker(boolean othersAreStuck) {
    synchronized (this) {
      if (queue.isEmpty()) {
        return;
      }
      if (workers >= (othersAreStuck ? MAX_WORKERS : wantedWorkers())) {
        watch();
        return;
      }
      workers++;
    }
    try {
      threads.execute(this::work);
    } catch (RejectedExecutionException refused) {
      synchronized (this) {
        workers--;
      }
      throw refused;
    }
  }

  private long wantedWorkers() {
    return Math.min(
        MAX_WORKERS, stuckWorkers + cores * Math.max(1, typicalNanos / CPU_BOUND_NANOS));
  }

  /** A long flush or checksum must not hold up the tasks behind it. */
  private void watch() {
    if (!watching) {
      watching = true;
      long begunBefore = tasksBegun;
      timer.get().schedule(() -> addWorker(isStuckSince(begunBefore)), STUCK_NANOS, NANOSECONDS);
    }
  }

  private synchronized boolean isStuckSince(long begunBefore) {
    watching = false;
    if (tasksBegun != begunBefore) {
      return false;
    }
    stuckWorkers = workers;
    stuckAtNanos = System.nanoTime();
    return true;
  }

  private void work() {
    for (Runnable task = next(-1); task != null; ) {
      addWorker(false);
      long startNanos = System.nanoTime();
      task.run();
      task = next(System.nanoTime() - startNanos);
    }
  }

  private synchronized @Nullable Runnable next(long lastTaskNanos) {
    if (stuckWorkers > 0 && lastTaskNanos > System.nanoTime() - stuckAtNanos) {
      stuckWorkers--;
    }
    if (lastTaskNanos >= 0) {
      // Steps by a fixed share toward the median, which a few preempted tasks do not move.
      long step = Math.max(typicalNanos, CPU_BOUND_NANOS) / 4;
      typicalNanos += Math.max(-step, Math.min(step, lastTaskNanos - typicalNanos));
    }
    if (queue.isEmpty() || (lastTaskNanos >= 0 && workers > wantedWorkers() + 1)) {
      workers--;
      stuckWorkers = Math.min(stuckWorkers, workers);
      if (!queue.isEmpty()) {
        watch();
      }
      return null;
    }
    tasksBegun++;
    return queue.poll();
  }
}
