package org.enablegrid.transfer.cli;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.enablegrid.transfer.replica.ReplicaFinding;

/** Prints findings as they come, and counts them. */
final class FindingOutput implements Consumer<ReplicaFinding> {
  private final Console console;
  private final Map<ReplicaFinding.Kind, Long> counts = new TreeMap<>();

  FindingOutput(Console console) {
    this.console = console;
    if (console.isJson()) {
      console.json().array("findings");
    }
  }

  @Override
  public void accept(ReplicaFinding finding) {
    counts.merge(finding.kind(), 1L, Long::sum);
    String kind = Choices.name(finding.kind());
    console.print(
        kind
            + " "
            + finding.location()
            + (finding.detail().isEmpty() ? "" : ": " + finding.detail()));
    if (console.isJson()) {
      JsonOutput json =
          console.json().element().put("kind", kind).put("location", OsText.of(finding.location()));
      (finding.detail().isEmpty() ? json : json.put("detail", finding.detail())).end();
    }
  }

  long count(ReplicaFinding.Kind kind) {
    return counts.getOrDefault(kind, 0L);
  }

  long count() {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Ends with a line of totals, which opens with a count of the command's own. */
  void finish(String opening, String field, long value) {
    StringBuilder line = new StringBuilder(opening);
    counts.forEach(
        (kind, count) -> {
          if (!Choices.name(kind).equals(field)) {
            Format.appendCount(line, count, Choices.name(kind));
          }
        });
    console.print(line.toString());
    if (console.isJson()) {
      console.json().end().put(field, value);
    }
  }
}
