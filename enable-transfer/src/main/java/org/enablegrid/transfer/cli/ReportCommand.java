package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.enablegrid.transfer.diagnosis.Traces;

/** {@code egrid report}. */
final class ReportCommand implements Command {
  private static final Option OUTPUT =
      Option.value("--output", "PAGE", "Write there, in place of FILE.html.").or("-o");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("FILE"),
        List.of(OUTPUT),
        "FILE is what --trace wrote. The page holds all that it needs, so it can be mailed.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    Path trace = TraceFile.of(arguments, context);
    Environment environment = context.environment();
    Path output =
        arguments
            .get(OUTPUT, environment::path)
            .orElseGet(() -> environment.path(arguments.operands().get(0) + ".html"));
    byte[] page = Traces.report(trace);
    ResultFile.write(output, trace, out -> out.write(page));
    context.console().print("Wrote " + OsText.show(output));
    if (context.console().isJson()) {
      context.console().json().put("output", OsText.of(output));
    }
    return ExitCode.DONE;
  }
}
