package org.enablegrid.transfer.cli;

import java.util.List;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.model.Diagnosis;
import org.enablegrid.transfer.model.Finding;

/**
 * Prints a diagnosis.
 *
 * @param runs 0 if its rates are computed, not measured
 */
record DoctorReport(Diagnosis diagnosis, String title, int runs) {
  private static final List<Direction> DIRECTIONS = List.of(Direction.RECEIVE, Direction.SEND);
  private static final String INDENT = " ".repeat(18);

  void show(Console console) {
    if (console.isJson()) {
      write(console.json());
      return;
    }
    console.print(title + ", with a round trip of " + Format.duration(diagnosis.rtt()));
    for (Direction direction : DIRECTIONS) {
      console.print(direction == Direction.RECEIVE ? "\nReceiving" : "\nSending");
      show(diagnosis.verdict(direction), console);
    }
    console.print(diagnosis.findings().isEmpty() ? "\nNo findings." : "\nFindings");
    for (Finding finding : diagnosis.findings()) {
      String way = finding.direction().map(only -> ", " + Choices.name(only)).orElse("");
      console.print(
          "  "
              + Choices.hyphenated(finding.code())
              + " ("
              + Choices.name(finding.host())
              + way
              + ")");
      console.print("    Seen  " + finding.evidence());
      console.print("    Fix   " + finding.fix());
    }
    diagnosis.untested().forEach(what -> console.print("Not tested: " + what));
  }

  private void show(Diagnosis.Verdict verdict, Console console) {
    show("  Untuned stream  ", verdict.untuned(), "", console);
    verdict
        .advised()
        .ifPresent(
            trial ->
                show(
                    "  egrid           ",
                    trial,
                    " on " + Format.count(trial.streams(), "stream"),
                    console));
    verdict.throughDisks().ifPresent(rate -> console.print("  Through disks   " + describe(rate)));
    verdict
        .expectedBitsPerSecond()
        .ifPresent(
            rate ->
                console.print(
                    "  After the fixes "
                        + (verdict.mayExceedExpectation() ? "at least " : "about ")
                        + Format.bitRate((double) rate)
                        + " on an untuned stream"));
  }

  private void show(String label, Diagnosis.Trial trial, String streams, Console console) {
    String limit = trial.limit().map(it -> "; limit: " + Choices.hyphenated(it)).orElse("");
    console.print(label + describe(trial.rate()) + streams + limit);
    console.print(INDENT + trial.evidence());
  }

  private String describe(Diagnosis.Rate rate) {
    String median = Format.bitRate((double) rate.medianBitsPerSecond());
    if (runs < 2) {
      return runs == 0 ? "about " + median : median;
    }
    return median
        + (" (deviation " + Format.bitRate((double) rate.deviationBitsPerSecond()))
        + (", 95% interval " + Format.bitRate((double) rate.lowBitsPerSecond()))
        + (" to " + Format.bitRate((double) rate.highBitsPerSecond()) + ")");
  }

  private void write(JsonOutput json) {
    json.putDecimal("rtt_ms", diagnosis.rtt().toNanos() / 1e6).put("runs", runs);
    for (Direction direction : DIRECTIONS) {
      Diagnosis.Verdict verdict = diagnosis.verdict(direction);
      write(verdict.untuned(), json.object(Choices.name(direction)));
      if (verdict.advised().isPresent()) {
        Diagnosis.Trial advised = verdict.advised().get();
        write(advised, json.object("advised").put("streams", advised.streams())).end();
      }
      verdict.throughDisks().ifPresent(rate -> write(rate, json.object("through_disks")).end());
      verdict
          .expectedBitsPerSecond()
          .ifPresent(
              rate ->
                  json.putDecimal("expected_mbps", rate / 1e6)
                      .put("expected_at_least", verdict.mayExceedExpectation()));
      json.end();
    }
    json.array("findings");
    diagnosis.findings().forEach(finding -> write(finding, json.element()).end());
    json.end().put("untested", diagnosis.untested());
  }

  private JsonOutput write(Diagnosis.Trial trial, JsonOutput json) {
    trial.limit().ifPresent(limit -> json.put("limit", Choices.hyphenated(limit)));
    return write(trial.rate(), json.put("evidence", trial.evidence()));
  }

  private JsonOutput write(Diagnosis.Rate rate, JsonOutput json) {
    json.putDecimal("rate_mbps", rate.medianBitsPerSecond() / 1e6);
    return runs < 2
        ? json
        : json.putDecimal("deviation_mbps", rate.deviationBitsPerSecond() / 1e6)
            .putDecimal("low_mbps", rate.lowBitsPerSecond() / 1e6)
            .putDecimal("high_mbps", rate.highBitsPerSecond() / 1e6);
  }

  private static JsonOutput write(Finding finding, JsonOutput json) {
    json.put("code", Choices.hyphenated(finding.code())).put("host", Choices.name(finding.host()));
    finding.direction().ifPresent(only -> json.put("direction", Choices.name(only)));
    json.put("evidence", finding.evidence()).put("fix", finding.fix());
    finding
        .command()
        .ifPresent(
            command ->
                json.put("command", command.line())
                    .put("command_host", Choices.name(command.host())));
    return json;
  }
}
