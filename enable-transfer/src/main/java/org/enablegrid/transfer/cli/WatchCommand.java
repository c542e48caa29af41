package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.enablegrid.transfer.diagnosis.FlowWatch;
import org.enablegrid.transfer.model.TracedFlow;

/** {@code egrid watch}. */
final class WatchCommand implements Command {
  private static final Option HOST =
      Option.repeated("--host", "HOST", "Follow connections with this host: a name or an address.");
  private static final Option PORT =
      Option.repeated("--port", "N", "Follow connections with this port at either end.");
  private static final Option FOR =
      Option.value("--for", "TIME", "Stop after this long, not at Ctrl-C.");
  private static final Option TRACE =
      Option.value("--trace", "FILE", "Also record them, for egrid trace and report.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of(),
        List.of(HOST, PORT, FOR, TRACE),
        """
        Prints a line for each connection when it ends. Without --host and --port it follows all.
        Only the sending host knows what limits a flow, so watch there.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException, InterruptedException {
    List<Integer> ports =
        arguments
            .get(PORT, texts -> each(texts).map(text -> Units.integer(text, 1, 65535)).toList())
            .orElse(List.of());
    Optional<Duration> time = arguments.get(FOR, Units::duration);
    List<InetAddress> peers =
        arguments
            .get(HOST, texts -> each(texts).flatMap(WatchCommand::resolve).toList())
            .orElse(List.of());
    FlowWatch watch =
        arguments.apply(
            FlowWatch.of(peers, ports),
            TRACE,
            (plain, text) -> plain.withTrace(context.environment().path(text)));
    Console console = context.console();
    if (console.isJson()) {
      console.json().array("flows");
    } else if (console.isTerminal()) {
      console.note("Watching; each connection is shown when it ends, and Ctrl-C shows the rest.");
    }
    // It only has to say that it listens, as the watch asks ten times a second.
    context.interruption().onRequest(() -> {});
    long startNanos = System.nanoTime();
    long mostNanos = time.map(Duration::toNanos).orElse(Long.MAX_VALUE);
    try {
      watch.run(
          flow -> show(flow, console),
          () ->
              context.interruption().isRequested() || System.nanoTime() - startNanos >= mostNanos);
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
    return ExitCode.DONE;
  }

  private static Stream<String> each(String values) {
    return Stream.of(values.split("[," + Arguments.SEPARATOR + "]", -1)).map(String::strip);
  }

  private static Stream<InetAddress> resolve(String host) {
    try {
      if (!host.isEmpty()) {
        return Stream.of(InetAddress.getAllByName(host));
      }
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(
          OsText.quote(host) + " is no known host; give its name or address, without a port", e);
    }
    throw new IllegalArgumentException("a host's name is empty");
  }

  private static void show(TracedFlow flow, Console console) {
    if (console.isJson()) {
      FlowReport.write(flow, console.json());
    }
    console.print(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + FlowReport.line(flow));
    console.flush();
  }
}
