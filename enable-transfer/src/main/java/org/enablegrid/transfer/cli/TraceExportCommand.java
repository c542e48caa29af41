package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.enablegrid.transfer.diagnosis.Traces;
import org.enablegrid.transfer.diagnosis.Traces.NetLoggerFormat;

/** {@code egrid trace export}. */
final class TraceExportCommand implements Command {
  private static final Option FORMAT =
      Option.value("--format", "NAME", "ulm (the default), bp for Best Practices, or dpss.");
  private static final Option OUTPUT =
      Option.value("--output", "FILE", "Write there, in place of standard output.").or("-o");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("FILE"),
        List.of(FORMAT, OUTPUT),
        "Prints a line for each event. All times are by the clock of the host that traced.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    Path trace = TraceFile.of(arguments, context);
    NetLoggerFormat format =
        arguments
            .get(FORMAT, text -> Choices.parse(text, NetLoggerFormat.values()))
            .orElse(NetLoggerFormat.ULM);
    Console console = context.console();
    Path output = arguments.get(OUTPUT, context.environment()::path).orElse(null);
    if (output != null) {
      ResultFile.write(output, trace, out -> Traces.export(trace, format, out));
      if (console.isJson()) {
        console.json().put("output", OsText.of(output));
      }
    } else if (console.isJson()) {
      throw new UsageException(
          "--json and the log cannot share standard output; add --output FILE");
    } else {
      try {
        Traces.export(trace, format, console.dataOutput());
      } catch (IOException e) {
        if (!Console.isBrokenPipe(e)) {
          throw e;
        }
      }
    }
    return ExitCode.DONE;
  }
}
