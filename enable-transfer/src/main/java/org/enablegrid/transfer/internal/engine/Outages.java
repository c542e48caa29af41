package org.enablegrid.transfer.internal.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Holds work back while a site is out of reach, and lets it all go again after a back-off. */
public final class Outages {
  private final Loop loop;
  private final Backoff backoff;
  private final Tally tally;
  private final Consumer<TransferException> giveUp;
  private final List<Runnable> held = new ArrayList<>();
  private @Nullable ScheduledFuture<?> timer;

  public Outages(Loop loop, Backoff backoff, Tally tally, Consumer<TransferException> giveUp) {
    this.loop = loop;
    this.backoff = backoff;
    this.tally = tally;
    this.giveUp = giveUp;
  }

  /** Runs the work now, or when the current back-off ends. */
  void run(Runnable work) {
    if (timer == null) {
      work.run();
    } else {
      held.add(work);
    }
  }

  public void retry(TransferException cause, Runnable work) {
    held.add(work);
    if (timer != null) {
      return;
    }
    OptionalLong delayNanos =
        backoff.nextDelayNanos(System.nanoTime(), ThreadLocalRandom.current().nextDouble());
    if (delayNanos.isEmpty()) {
      giveUp.accept(cause);
      return;
    }
    timer = loop.after(delayNanos.getAsLong(), this::release);
    tally.retrying(cause, Duration.ofNanos(delayNanos.getAsLong()));
  }

  private void release() {
    timer = null;
    List<Runnable> due = List.copyOf(held);
    held.clear();
    due.forEach(this::run);
  }

  public void close() {
    held.clear();
    if (timer != null) {
      timer.cancel(false);
    }
  }
}
