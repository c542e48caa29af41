package org.enablegrid.transfer.internal.endpoint;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread on which a transfer's state lives. A task that throws ends the transfer instead of
 * leaving it to hang.
 */
public final class Loop implements Executor {
  private static final Logger LOG = LoggerFactory.getLogger(Loop.class);

  private final ScheduledExecutorService thread;
  private volatile Consumer<TransferException> onCrash = failure -> {};

  private volatile @Nullable Tracer tracer;

  public Loop(ScheduledExecutorService thread) {
    this.thread = thread;
  }

  public void onCrash(Consumer<TransferException> handler) {
    onCrash = handler;
  }

  /** Null unless what happens on this loop is traced. */
  public @Nullable Tracer tracer() {
    return tracer;
  }

  public void traceWith(@Nullable Tracer next) {
    tracer = next;
  }

  @Override
  public void execute(Runnable task) {
    try {
      thread.execute(() -> runGuarded(task));
    } catch (RejectedExecutionException closed) {
      LOG.debug("A task came after its client or server was closed", closed);
    }
  }

  public ScheduledFuture<?> after(long delayNanos, Runnable task) {
    return thread.schedule(() -> runGuarded(task), delayNanos, NANOSECONDS);
  }

  /** Hands a future's outcome to one of two callbacks, on this loop. */
  public <T> void when(
      CompletableFuture<T> future, Consumer<T> done, Consumer<TransferException> failed) {
    future.whenComplete(
        (value, thrown) ->
            execute(
                () -> {
                  if (thrown == null) {
                    done.accept(value);
                  } else {
                    failed.accept(Failures.from(thrown));
                  }
                }));
  }

  private void runGuarded(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error crash) {
      LOG.debug("A transfer's task failed", crash);
      onCrash.accept(Failures.from(crash));
    }
  }
}
