package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/** Runs the request of {@code cp}, {@code sync} or {@code check}, and reports on it. */
final class TransferRun {
  static final Option QUIET =
      Option.flag("--quiet", "Print only failures, differences and what was left out.").or("-q");

  private TransferRun() {}

  /**
   * @param requestOf makes the request before {@link SelectionOptions} apply
   */
  static int run(
      Arguments arguments,
      Context context,
      BiFunction<Arguments, List<Location>, TransferRequest> requestOf)
      throws IOException, InterruptedException {
    if (arguments.has(CatalogOption.DETACH)) {
      return JobCommands.detach(arguments, context, requestOf);
    }
    if (CatalogOption.isInGrid(arguments.operands().get(0))) {
      try (GridSession grid = GridSession.open(arguments.operands(), arguments, context)) {
        return run(arguments, context, requestOf, grid.connection(), grid.replicas()::start);
      } catch (IllegalArgumentException e) {
        throw UsageException.of(e);
      }
    }
    try (Connection connection = Connection.open(arguments.operands(), context)) {
      return run(arguments, context, requestOf, connection, connection.client()::start);
    }
  }

  private static int run(
      Arguments arguments,
      Context context,
      BiFunction<Arguments, List<Location>, TransferRequest> requestOf,
      Connection connection,
      CopyMonitor.Starter starter)
      throws IOException, InterruptedException {
    Console console = context.console();
    TransferRequest request;
    try {
      request = requestOf.apply(arguments, connection.locations());
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
    request = SelectionOptions.apply(request, arguments, context);
    request = CopyOptions.traced(request, arguments, context);
    boolean quiet = arguments.has(QUIET);
    Differences differences = new Differences(request, console);
    Receipt receipt = SelectionOptions.receipt(request, arguments, context);
    CopyMonitor monitor = new CopyMonitor(context, quiet);
    if (receipt != null || request.dryRun() || request.removeSource()) {
      monitor.tell(receipt == null ? differences : differences.andThen(receipt));
    }
    CopyReport report = watch(monitor, starter, request, receipt);
    if (console.isJson()) {
      differences.writeTo(console.json(), report.result().totals());
      report.writeTo(console.json());
    }
    if (receipt != null) {
      receipt.finish(report.result().error());
    }
    report.throwIfStopped();
    int exitCode = differences.exitCode(report);
    if (!quiet && (exitCode != ExitCode.FAILED || report.result().totals().filesDiffering() > 0)) {
      console.print(differences.summary(report));
      console.flush();
    }
    return exitCode;
  }

  private static CopyReport watch(
      CopyMonitor monitor,
      CopyMonitor.Starter starter,
      TransferRequest request,
      @Nullable Receipt receipt)
      throws IOException, InterruptedException {
    try {
      return monitor.run(starter, request);
    } catch (UsageException refused) {
      if (receipt != null) {
        receipt.discard();
      }
      throw refused;
    }
  }
}
