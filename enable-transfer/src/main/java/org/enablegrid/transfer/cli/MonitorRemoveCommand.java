package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.Enable;

/** {@code egrid monitor remove}. */
final class MonitorRemoveCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("HOST"),
        List.of(ManagedServer.SITE),
        "What was measured is kept. A host that asks for advice, or appears in a followed log, comes back unless the configuration excludes it.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    String host = arguments.operands().get(0);
    try (Enable enable = Enable.create()) {
      if (!ManagedServer.find(enable, arguments, context).unmonitor(host)) {
        throw new IOException(
            OsText.quote(host) + " is not monitored under that name; see 'egrid monitor list'");
      }
    }
    if (context.console().isJson()) {
      context.console().json().put("removed", host);
    }
    context.console().print("No longer monitoring " + OsText.show(host) + ".");
    return ExitCode.DONE;
  }
}
