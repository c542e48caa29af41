package org.enablegrid.transfer.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;

/**
 * Runs one transfer and shows it. The listener only queues what is to be said, and the calling
 * thread prints it, so a paused terminal never stalls the data.
 */
final class CopyMonitor implements TransferListener {
  private static final long REDRAW_MILLIS = 200;
  private static final int MAX_SPECIAL_FILES_KEPT = 1000;

  /** Queued after the last warning. */
  private static final String END = "";

  private final Context context;
  private final boolean quiet;
  private final BlockingQueue<String> warnings = new LinkedBlockingQueue<>();
  private final List<Location> specialFiles = new ArrayList<>();
  private long upToDate;
  private long kept;
  private long special;

  CopyMonitor(Context context, boolean quiet) {
    this.context = context;
    this.quiet = quiet;
  }

  CopyReport run(TransferClient client, TransferRequest request) throws InterruptedException {
    Transfer transfer;
    try {
      transfer = client.start(request, this);
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
    context.interruption().onRequest(transfer::cancel);
    transfer.result().whenComplete((result, failure) -> warnings.add(END));
    Console console = context.console();
    ProgressBar bar = console.isTerminal() && !quiet ? new ProgressBar() : null;
    while (true) {
      String warning = warnings.poll(REDRAW_MILLIS, TimeUnit.MILLISECONDS);
      if (END.equals(warning)) {
        break;
      } else if (warning != null) {
        console.warn(warning);
      }
      if (bar != null && warnings.isEmpty()) {
        console.status(bar.render(transfer.progress()));
      }
    }
    console.clearStatus();
    return new CopyReport(transfer.result().join(), upToDate, kept, special, specialFiles);
  }

  @Override
  public void fileEnded(FileResult file) {
    switch (file.outcome()) {
      case COPIED, DELETED, MISSING, DIFFERENT, EXTRA -> {}
      case UP_TO_DATE -> upToDate++;
      case KEPT_EXISTING -> kept++;
      case SPECIAL -> {
        if (special++ < MAX_SPECIAL_FILES_KEPT) {
          specialFiles.add(file.source());
        }
        warnings.add(file.source() + ": skipped, because it is a FIFO, socket or device");
      }
      case FAILED -> warnings.add(Failures.about(file.source(), file.failure().orElseThrow()));
    }
  }

  @Override
  public void retrying(TransferException cause, Duration delay) {
    if (!quiet) {
      warnings.add(cause.getMessage() + " (trying again in " + Format.duration(delay) + ")");
    }
  }
}
