package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.enablegrid.transfer.Replicas;
import org.enablegrid.transfer.model.TransferException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code egrid reconcile}. */
final class ReconcileCommand extends GridCommand {
  private static final Duration SCAN_EVERY = Duration.ofMinutes(5);
  private static final Option ONCE =
      Option.flag("--once", "Do what can be done now, say what is left, and exit.");
  private static final Option SCAN_ONLY =
      Option.flag(
          "--scan-only", "List the sites once and update the catalogue; read and copy nothing.");
  private static final Option INTERVAL =
      Option.value(
          "--interval", "TIME", "Pause this long between two scans of a data set; 5m by default.");

  /** A daemon logs, as a server does. */
  static boolean isDaemon(List<String> words) {
    return !words.contains("--once") && !words.contains("--scan-only");
  }

  @Override
  public Syntax syntax() {
    return syntax(
        List.of(),
        """
        Lists the sites, takes in new files, and makes and repairs copies until the rules are met. \
        It also runs what --detach has queued. It never deletes a file.
        Without --once it goes on until Ctrl-C or SIGTERM. Any number may share a catalogue, from \
        any hosts if that is PostgreSQL.
        """,
        ONCE,
        SCAN_ONLY,
        INTERVAL);
  }

  @Override
  int runOnGrid(Arguments arguments, Context context) throws IOException {
    boolean daemon = !arguments.has(ONCE) && !arguments.has(SCAN_ONLY);
    Duration interval = arguments.get(INTERVAL, Units::duration).orElse(SCAN_EVERY);
    if (interval.toSeconds() < 1 || (arguments.has(INTERVAL) && !daemon)) {
      throw new UsageException(
          "--interval is at least 1s, and goes only with a reconcile that keeps running");
    }
    try (GridSession grid = GridSession.open(arguments, context)) {
      if (daemon) {
        return keep(grid.replicas(), interval, context);
      } else if (arguments.has(SCAN_ONLY)) {
        grid.replicas().scan();
      } else {
        grid.replicas().reconcile();
      }
      StatusOutput output = StatusOutput.of(grid.replicas());
      output.show(context.console());
      return output.exitCode(arguments.has(SCAN_ONLY));
    }
  }

  private static int keep(Replicas replicas, Duration interval, Context context)
      throws TransferException {
    Logger log = LoggerFactory.getLogger(ReconcileCommand.class);
    log.info("reconciling, with a scan every {}", Format.duration(interval));
    try {
      replicas.keepReconciling(interval);
    } catch (TransferException e) {
      if (!context.interruption().isRequested()) {
        throw e;
      }
      Thread.interrupted();
    }
    log.info("stopping");
    return ExitCode.DONE;
  }
}
