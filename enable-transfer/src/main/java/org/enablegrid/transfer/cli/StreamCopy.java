package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;

/** {@code egrid cp} from standard input or to standard output. */
final class StreamCopy implements TransferListener {
  /** The operand that stands for either. */
  static final String DASH = "-";

  private static final long REDRAW_MILLIS = 200;
  private static final Set<String> OPTIONS =
      Set.of(
          "--recursive",
          "--limit-rate",
          "--trace",
          "--retry-for",
          "--no-encrypt",
          "--streams",
          "--buffer",
          "--quiet");
  private static final Set<String> UPLOAD_OPTIONS = Set.of("--if-exists", "--chmod", "--json");

  private final Context context;
  private final Console console;
  private final boolean quiet;
  private final boolean upload;
  private final Queue<String> warnings = new ConcurrentLinkedQueue<>();

  private StreamCopy(Arguments arguments, Context context) {
    this.context = context;
    this.console = context.console();
    this.quiet = arguments.has(TransferRun.QUIET);
    this.upload = arguments.operands().get(0).equals(DASH);
  }

  /** Runs a copy that has {@link #DASH} among its operands. */
  static int run(Arguments arguments, Context context) throws IOException, InterruptedException {
    StreamCopy copy = new StreamCopy(arguments, context);
    copy.check(arguments);
    try (Connection connection = Connection.open(arguments.operands(), context)) {
      return copy.report(copy.watch(copy.start(arguments, connection)));
    }
  }

  private void check(Arguments arguments) {
    List<String> operands = arguments.operands();
    if (operands.size() != 2 || operands.get(0).equals(operands.get(1))) {
      throw new UsageException(
          "- is standard input or output, and goes with exactly one file (for a file named -, write ./-)");
    }
    for (String option : arguments.values().keySet()) {
      if (!OPTIONS.contains(option) && !(upload && UPLOAD_OPTIONS.contains(option))) {
        throw new UsageException(
            option
                + " cannot be used when standard "
                + (upload ? "input" : "output")
                + " carries the file; leave it out");
      }
    }
  }

  private Transfer start(Arguments arguments, Connection connection) {
    List<Location> ends = connection.locations();
    TransferRequest asked =
        CopyOptions.traced(CopyCommand.request(arguments, ends), arguments, context);
    try {
      if (!upload) {
        return connection.client().download(ends.get(0), console.dataOutput(), any -> asked, this);
      }
      TransferRequest options =
          asked.fileMode().isPresent() ? asked : asked.withFileMode(StandardInput.fileMode());
      return connection
          .client()
          .upload(new StandardInput(context), ends.get(1), any -> options, this);
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
  }

  private TransferResult watch(Transfer transfer) throws InterruptedException {
    context.interruption().onRequest(transfer::cancel);
    CountDownLatch ended = new CountDownLatch(1);
    transfer.result().whenComplete((result, failure) -> ended.countDown());
    ProgressBar bar = console.isTerminal() && !quiet ? new ProgressBar() : null;
    while (!ended.await(REDRAW_MILLIS, TimeUnit.MILLISECONDS)) {
      for (String warning = warnings.poll(); warning != null; warning = warnings.poll()) {
        console.warn(warning);
      }
      if (bar != null) {
        Progress progress = transfer.progress();
        console.status(progress.listed() ? bar.render(progress) : soFar(progress));
      }
    }
    console.clearStatus();
    warnings.forEach(console::warn);
    return transfer.result().join();
  }

  private static String soFar(Progress progress) {
    double bytesPerSecond = Format.meanBytesPerSecond(progress);
    return Format.bytes(progress.bytesMoved()) + " so far  " + Format.byteRate(bytesPerSecond);
  }

  private int report(TransferResult result) throws TransferException {
    CopyReport report = new CopyReport(result, 0, result.totals().filesSkipped(), 0, List.of());
    if (console.isJson()) {
      report.writeTo(console.json());
    }
    TransferException error = result.error().orElse(null);
    if (error != null && context.interruption().isRequested()) {
      throw new TransferException(
          TransferException.Code.CANCELLED,
          "interrupted after "
              + Format.bytes(result.totals().bytesMoved())
              + (upload ? "; the unfinished file is discarded" : ""),
          error);
    } else if (error != null && (upload || !Console.isBrokenPipe(error.getCause()))) {
      throw error;
    } else if (error == null && !quiet && upload) {
      console.print(report.summary());
    } else if (error == null && !quiet) {
      console.note(report.summary());
    }
    return ExitCode.DONE;
  }

  @Override
  public void bypassed(Location location, String reason) {
    warnings.add(Failures.bypassed(location, reason));
  }

  @Override
  public void retrying(TransferException cause, Duration delay) {
    if (!quiet) {
      warnings.add(Failures.retrying(cause, delay));
    }
  }
}
