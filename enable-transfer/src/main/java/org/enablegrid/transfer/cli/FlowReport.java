package org.enablegrid.transfer.cli;

import java.util.Locale;
import java.util.StringJoiner;
import org.enablegrid.transfer.model.TracedFlow;

/** Shows a flow of a trace or a watch. */
final class FlowReport {
  private FlowReport() {}

  static String line(TracedFlow flow) {
    StringJoiner facts = new StringJoiner(", ").add(Format.bytes(flow.bytes()));
    if (!flow.duration().isZero()) {
      facts.add(
          Format.bitRate(8 * flow.bytesPerSecond()) + " for " + Format.duration(flow.duration()));
    }
    if (flow.streams() > 1) {
      facts.add(flow.streams() + " streams");
    }
    flow.rtt().ifPresent(rtt -> facts.add("RTT " + Format.duration(rtt)));
    flow.retransmittedShare()
        .ifPresent(
            share -> facts.add(String.format(Locale.ROOT, "%.2f%% sent again", 100 * share)));
    String program = flow.program().map(name -> " (" + name + ")").orElse("");
    return flow.from() + " -> " + flow.to() + program + "  " + facts + ": " + flow.verdict();
  }

  static void write(TracedFlow flow, JsonOutput json) {
    json.element().put("from", flow.from()).put("to", flow.to());
    flow.program().ifPresent(name -> json.put("program", name));
    json.put("streams", flow.streams())
        .put("bytes", flow.bytes())
        .putDecimal("elapsed_s", flow.duration().toNanos() / 1e9)
        .putDecimal("rate_mbps", 8 * flow.bytesPerSecond() / 1e6);
    flow.rtt().ifPresent(rtt -> json.putDecimal("rtt_ms", rtt.toNanos() / 1e6));
    flow.retransmittedShare()
        .ifPresent(share -> json.putDecimal("retransmitted_percent", 100 * share));
    flow.limit().ifPresent(limit -> json.put("limit", Choices.hyphenated(limit)));
    json.put("verdict", flow.verdict()).end();
  }
}
