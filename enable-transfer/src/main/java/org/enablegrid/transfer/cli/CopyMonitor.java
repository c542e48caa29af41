package org.enablegrid.transfer.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * Runs one transfer and shows it. The listener only queues what is to be said, and the calling
 * thread prints it, so a paused terminal never stalls the data.
 */
final class CopyMonitor implements TransferListener {
  interface Starter {
    Transfer start(TransferRequest request, TransferListener listener);
  }

  private static final long REDRAW_MILLIS = 200;
  private static final int MAX_SPECIAL_FILES_KEPT = 1000;

  /** Queued last. */
  private static final Runnable END = () -> {};

  private final Context context;
  private final boolean quiet;
  private final BlockingQueue<Runnable> toShow = new LinkedBlockingQueue<>();
  private final List<Location> specialFiles = new ArrayList<>();
  private @Nullable Consumer<FileResult> observer;
  private long upToDate;
  private long kept;
  private long special;

  CopyMonitor(Context context, boolean quiet) {
    this.context = context;
    this.quiet = quiet;
  }

  /** Has each result passed on, on the thread that calls {@link #run}. */
  void tell(Consumer<FileResult> observer) {
    this.observer = observer;
  }

  CopyReport run(Starter starter, TransferRequest request) throws InterruptedException {
    Transfer transfer;
    try {
      transfer = starter.start(request, this);
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
    context.interruption().onRequest(transfer::cancel);
    transfer.result().whenComplete((result, failure) -> toShow.add(END));
    Console console = context.console();
    ProgressBar bar = console.isTerminal() && !quiet ? new ProgressBar() : null;
    long drawnAtMillis = 0;
    for (Runnable next = null; !END.equals(next); ) {
      next = toShow.poll(REDRAW_MILLIS, TimeUnit.MILLISECONDS);
      if (next != null) {
        next.run();
      }
      long nowMillis = System.nanoTime() / 1_000_000;
      if (bar != null
          && !END.equals(next)
          && Math.abs(nowMillis - drawnAtMillis) >= REDRAW_MILLIS) {
        drawnAtMillis = nowMillis;
        console.flush();
        console.status(bar.render(transfer.progress()));
      }
    }
    console.clearStatus();
    return new CopyReport(transfer.result().join(), upToDate, kept, special, specialFiles);
  }

  @Override
  public void fileEnded(FileResult file) {
    Consumer<FileResult> told = observer;
    if (told != null) {
      toShow.add(() -> told.accept(file));
    }
    switch (file.outcome()) {
      case COPIED, DELETED, MISSING, DIFFERENT, EXTRA -> {}
      case UP_TO_DATE -> upToDate++;
      case KEPT_EXISTING -> kept++;
      case SPECIAL -> {
        if (special++ < MAX_SPECIAL_FILES_KEPT) {
          specialFiles.add(file.source());
        }
        warn(file.source() + ": skipped, because it is a FIFO, socket or device");
      }
      case FAILED -> warn(Failures.about(file.source(), file.failure().orElseThrow()));
    }
  }

  private void warn(String clause) {
    toShow.add(() -> context.console().warn(clause));
  }

  @Override
  public void retrying(TransferException cause, Duration delay) {
    if (!quiet) {
      warn(Failures.retrying(cause, delay));
    }
  }

  @Override
  public void bypassed(Location location, String reason) {
    warn(Failures.bypassed(location, reason));
  }
}
