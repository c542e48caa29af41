package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.enablegrid.transfer.diagnosis.Traces;
import org.enablegrid.transfer.model.TraceSummary;

/** {@code egrid trace}. */
final class TraceCommand implements Command {
  @Override
  public Syntax syntax() {
    return new Syntax(
        List.of("FILE"),
        List.of(),
        "FILE is what --trace wrote. See also 'egrid trace export', 'egrid trace replay' and 'egrid report'.");
  }

  @Override
  public int run(Arguments arguments, Context context) throws IOException {
    TraceSummary trace = Traces.summarize(TraceFile.of(arguments, context));
    Console console = context.console();
    trace.warnings().forEach(console::warn);
    if (console.isJson()) {
      write(trace, console.json());
    } else {
      print(trace, console);
    }
    return ExitCode.DONE;
  }

  private static void print(TraceSummary trace, Console console) {
    console.print(
        Format.bytes(trace.bytes())
            + " in "
            + Format.duration(trace.duration())
            + ": "
            + trace.subject());
    console.print(trace.verdict());
    section("Flows", trace.flows().stream().map(FlowReport::line), console);
    section("Blocks", trace.legs().stream().map(TraceCommand::line), console);
    section("Clocks", trace.clockOffsets().entrySet().stream().map(TraceCommand::line), console);
  }

  private static void section(String title, Stream<String> lines, Console console) {
    String body = lines.map(line -> "\n  " + line).collect(Collectors.joining());
    if (!body.isEmpty()) {
      console.print("\n" + title + body);
    }
  }

  private static String line(TraceSummary.Leg leg) {
    return "%-21s median %9s, 95%% within %9s, of %s"
        .formatted(
            leg.from() + " to " + leg.to(),
            Format.duration(leg.median()),
            Format.duration(leg.percentile95()),
            leg.blocks());
  }

  private static String line(Map.Entry<String, Duration> clock) {
    Duration ahead = clock.getValue();
    return clock.getKey()
        + " was "
        + Format.duration(ahead.abs())
        + (ahead.isNegative() ? " behind" : " ahead");
  }

  private static void write(TraceSummary trace, JsonOutput json) {
    json.put("subject", trace.subject())
        .put("started", trace.started().toString())
        .putDecimal("elapsed_s", trace.duration().toNanos() / 1e9)
        .put("bytes", trace.bytes());
    trace.limit().ifPresent(limit -> json.put("limit", Choices.hyphenated(limit)));
    json.put("verdict", trace.verdict()).put("warnings", trace.warnings()).array("flows");
    trace.flows().forEach(flow -> FlowReport.write(flow, json));
    json.end().array("legs");
    for (TraceSummary.Leg leg : trace.legs()) {
      json.element()
          .put("from", leg.from())
          .put("to", leg.to())
          .put("blocks", leg.blocks())
          .putDecimal("median_ms", leg.median().toNanos() / 1e6)
          .putDecimal("p95_ms", leg.percentile95().toNanos() / 1e6)
          .end();
    }
    json.end().array("clocks");
    trace
        .clockOffsets()
        .forEach(
            (host, ahead) ->
                json.element()
                    .put("host", host)
                    .putDecimal("ahead_ms", 1e3 * ahead.getSeconds() + ahead.getNano() / 1e6)
                    .end());
    json.end();
  }
}
