package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.transfer.model.IfExists;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;

/** {@code egrid cp}. */
final class CopyCommand implements Command {
  private static final Option RECURSIVE =
      Option.flag("--recursive", "Copy directories and all that they hold.").or("-r").or("-R");
  private static final Option IF_EXISTS =
      Option.value(
          "--if-exists",
          "WHAT",
          "replace (the default), skip or fail, where another file has the name.");
  private static final Option CHMOD =
      Option.value(
          "--chmod",
          "MODES",
          "Set modes: 0664 for files, or D2775,F664 for directories and files.");
  private static final Option LIMIT_RATE =
      Option.value(
          "--limit-rate", "RATE", "Stay below this: 50M (bytes a second), 48MiB, 400Mbit.");
  private static final Option RETRY_FOR =
      Option.value(
          "--retry-for", "TIME", "Keep trying a site this long after the last progress: 90s, 2h.");
  private static final Option NO_ENCRYPT =
      Option.flag("--no-encrypt", "Send file data in the clear. It is still checksummed.");
  private static final Option STREAMS =
      Option.value("--streams", "N", "Use this many streams, in place of advice.");
  private static final Option BUFFER =
      Option.value(
          "--buffer", "SIZE", "Set each stream's socket buffer, in place of advice; 0 autotunes.");
  private static final Option QUIET =
      Option.flag("--quiet", "Print only what could not be copied.").or("-q");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("SRC...", "DEST"),
        List.of(
            RECURSIVE, IF_EXISTS, CHMOD, LIMIT_RATE, RETRY_FOR, NO_ENCRYPT, STREAMS, BUFFER, QUIET),
        """
        SRC and DEST are local paths or SITE:path. One file becomes DEST, unless DEST is a \
        directory or ends in /. A directory lands inside DEST, which is created; dir/. copies \
        its contents.
        Files equal in size and time are skipped, and the same command resumes a copy that was \
        cut short, even inside a file.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException, InterruptedException {
    if (arguments.operands().contains(StreamCopy.DASH)) {
      return StreamCopy.run(arguments, context);
    }
    Console console = context.console();
    try (Connection connection = Connection.open(arguments.operands(), context)) {
      TransferRequest request = request(arguments, connection.locations());
      boolean quiet = arguments.has(QUIET);
      CopyReport report = new CopyMonitor(context, quiet).run(connection.client(), request);
      if (console.isJson()) {
        report.writeTo(console.json());
      }
      report.throwIfStopped();
      if (!quiet && report.exitCode() != ExitCode.FAILED) {
        console.print(report.summary());
        console.flush();
      }
      return report.exitCode();
    }
  }

  static TransferRequest request(Arguments arguments, List<Location> locations) {
    int last = locations.size() - 1;
    TransferRequest request =
        TransferRequest.copy(locations.subList(0, last), locations.get(last))
            .withRecursive(arguments.has(RECURSIVE))
            .withEncryption(!arguments.has(NO_ENCRYPT));
    request =
        arguments.apply(
            request,
            IF_EXISTS,
            (r, text) -> r.withIfExists(Choices.parse(text, IfExists.values())));
    request = arguments.apply(request, CHMOD, Modes::chmod);
    request =
        arguments.apply(
            request,
            LIMIT_RATE,
            (r, text) -> r.withLimitBytesPerSecond(Units.bytesPerSecond(text)));
    request =
        arguments.apply(request, RETRY_FOR, (r, text) -> r.withRetryFor(Units.duration(text)));
    request =
        arguments.apply(
            request,
            STREAMS,
            (r, text) -> r.withStreams(Units.integer(text, 1, TransferRequest.MAX_STREAMS)));
    return arguments.apply(
        request, BUFFER, (r, text) -> r.withBufferBytes(Units.bufferBytes(text)));
  }
}
