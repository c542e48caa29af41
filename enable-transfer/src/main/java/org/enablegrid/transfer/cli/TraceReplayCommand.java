package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.enablegrid.transfer.model.ReplayResult;

/** {@code egrid trace replay}. */
final class TraceReplayCommand implements Command {
  private static final Option SPEED =
      Option.value(
          "--speed", "FACTOR", "2 asks twice as fast as was recorded; max asks for all at once.");

  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("FILE", "LOCATION"),
        List.of(
            SPEED,
            CopyOptions.NO_ENCRYPT,
            CopyOptions.STREAMS,
            CopyOptions.BUFFER,
            CopyOptions.TRACE),
        """
        Asks for each range that the trace recorded, at its time, and drops the data.
        LOCATION is where the trace's paths start: for a trace of reads from a site, SITE: alone.
        """);
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    Path trace = TraceFile.of(arguments, context);
    double speed = arguments.get(SPEED, TraceReplayCommand::speed).orElse(1.0);
    ReplayResult result;
    try (Connection connection = Connection.open(arguments.operands().subList(1, 2), context)) {
      context.interruption().onRequest(Thread.currentThread()::interrupt);
      result =
          connection
              .client()
              .replay(
                  trace,
                  connection.locations().get(0),
                  speed,
                  request ->
                      CopyOptions.traced(
                          CopyOptions.apply(request, arguments), arguments, context));
    } catch (IllegalArgumentException e) {
      throw UsageException.of(e);
    }
    show(result, context.console());
    return ExitCode.DONE;
  }

  private static double speed(String text) {
    if (text.equalsIgnoreCase("max")) {
      return Double.POSITIVE_INFINITY;
    } else if (text.matches("\\d{0,6}\\.?\\d{1,6}") && Double.parseDouble(text) > 0) {
      return Double.parseDouble(text);
    }
    throw new IllegalArgumentException(
        OsText.quote(text) + " is not a factor, such as 0.5, 2 or max");
  }

  private static void show(ReplayResult result, Console console) {
    double bitsPerSecond = 8e9 * result.bytes() / Math.max(1, result.elapsed().toNanos());
    if (result.requestsOmitted() > 0) {
      console.warn(
          "the trace's sampling left out "
              + Format.count(result.requestsOmitted(), "request")
              + ", so the load was lighter than the original");
    }
    console.print(
        "Replayed %s, %s in %s (%s); latency %s in the median, %s for 95%%, %s at worst"
            .formatted(
                Format.count(result.requests(), "request"),
                Format.bytes(result.bytes()),
                Format.duration(result.elapsed()),
                Format.bitRate(bitsPerSecond),
                Format.duration(result.latency(0.5)),
                Format.duration(result.latency(0.95)),
                Format.duration(result.latency(1))));
    if (console.isJson()) {
      console
          .json()
          .put("requests", result.requests())
          .put("requests_omitted", result.requestsOmitted())
          .put("bytes", result.bytes())
          .putDecimal("elapsed_s", result.elapsed().toNanos() / 1e9)
          .putDecimal("rate_mbps", bitsPerSecond / 1e6)
          .putDecimal("median_ms", result.latency(0.5).toNanos() / 1e6)
          .putDecimal("p95_ms", result.latency(0.95).toNanos() / 1e6)
          .putDecimal("max_ms", result.latency(1).toNanos() / 1e6);
    }
  }
}
