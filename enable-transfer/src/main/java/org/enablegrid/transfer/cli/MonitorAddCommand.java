package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.Enable;
import org.enablegrid.model.MonitoredHost;

/** {@code egrid monitor add}. */
final class MonitorAddCommand implements Command {
  private static final Option TESTS =
      Option.value(
          "--tests", "NAMES", "Run these: ping, bottleneck, hops, traceroute, throughput, iperf3.");
  private static final Option PERIOD =
      Option.value("--period", "TIME", "Test at least this often, as in 30m.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("HOST"),
        List.of(TESTS, PERIOD, ManagedServer.SITE),
        "HOST is a name or address, with the :PORT of its Enable server if that is not 7171. The server remembers it across restarts.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    MonitoredHost host = MonitoredHost.of(arguments.operands().get(0));
    host = arguments.apply(host, TESTS, (it, names) -> it.withTests(AdviceValues.tests(names)));
    host = arguments.apply(host, PERIOD, (it, time) -> it.withPeriod(Units.duration(time)));
    try (Enable enable = Enable.create()) {
      ManagedServer.find(enable, arguments, context).monitor(host);
    }
    if (context.console().isJson()) {
      context.console().json().put("added", host.host());
    }
    context.console().print("Monitoring " + OsText.show(host.host()) + ".");
    return ExitCode.DONE;
  }
}
