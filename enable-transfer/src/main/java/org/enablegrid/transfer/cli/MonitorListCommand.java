package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.Enable;
import org.enablegrid.model.MonitoredHost;

/** {@code egrid monitor list}. */
final class MonitorListCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of(),
        List.of(ManagedServer.SITE),
        "Lists the hosts that were added or configured, those that asked for advice, and those found in logs.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    List<MonitoredHost> hosts;
    try (Enable enable = Enable.create()) {
      hosts = ManagedServer.find(enable, arguments, context).monitored();
    }
    Console console = context.console();
    if (console.isJson()) {
      JsonOutput json = console.json().array("hosts");
      hosts.forEach(host -> write(host, json));
    }
    for (MonitoredHost host : hosts) {
      String tests = host.tests().isEmpty() ? "" : "  " + String.join(",", host.tests());
      console.print(
          OsText.show(host.host() + tests)
              + host.period().map(time -> "  every " + Format.duration(time)).orElse(""));
    }
    return ExitCode.DONE;
  }

  private static void write(MonitoredHost host, JsonOutput json) {
    json.element().put("host", host.host());
    if (!host.tests().isEmpty()) {
      json.put("tests", host.tests());
    }
    host.period().ifPresent(period -> json.putDecimal("period_s", period.toMillis() / 1e3));
    json.end();
  }
}
