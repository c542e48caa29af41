package org.enablegrid.transfer.internal.analysis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.Quantiles;
import org.enablegrid.transfer.model.TraceSummary;

/** Joins the steps that several hosts saw of each sampled block. */
final class LifeLines {
  record Step(Kind kind, long atMicros, String host) {}

  /** One block. Its file is empty if the step that named it is missing. */
  static final class Line {
    final List<Step> steps = new ArrayList<>(6);
    String file = "";
    long offset;
    long bytes;

    /** The hosts of each hop. */
    final Set<List<String>> hops = new HashSet<>(2);

    /**
     * A block that was sent twice keeps each host's last of each step. The error of a clock may
     * swap two steps, so time decides only where a host passes the block on.
     */
    private void sort() {
      steps.sort(Comparator.comparingLong(Step::atMicros).reversed());
      Set<List<Object>> seen = new HashSet<>();
      steps.removeIf(step -> !seen.add(List.of(step.host(), step.kind())));
      steps.sort(Comparator.comparing(Step::kind));
      boolean repeats = steps.stream().map(Step::kind).distinct().count() < steps.size();
      if (repeats) {
        steps.sort(Comparator.comparingLong(Step::atMicros));
      }
    }
  }

  private record Leg(String from, String to, int blocks, Duration median, Duration percentile95)
      implements TraceSummary.Leg {}

  private final Map<Long, Line> byBlock = new HashMap<>();

  void add(Event step) {
    Line line = byBlock.computeIfAbsent(step.number(Field.BLOCK), block -> new Line());
    line.steps.add(new Step(step.kind(), step.atMicros(), step.host()));
    if (step.has(Field.FILE)) {
      line.file = step.text(Field.FILE);
      line.offset = step.number(Field.OFFSET);
      line.bytes = step.number(Field.BYTES);
    }
    if (step.has(Field.PEER)) {
      line.hops.add(List.of(step.host(), step.text(Field.PEER)));
    }
  }

  /** Those with at least two steps, by the time of their first. */
  List<Line> lines() {
    byBlock.values().forEach(Line::sort);
    return byBlock.values().stream()
        .filter(line -> line.steps.size() > 1)
        .sorted(Comparator.comparingLong(line -> line.steps.get(0).atMicros()))
        .toList();
  }

  static List<TraceSummary.Leg> legsOf(List<Line> lines) {
    Map<Kind, Map<Kind, List<Long>>> micros = new EnumMap<>(Kind.class);
    for (Line line : lines) {
      for (int i = 1; i < line.steps.size(); i++) {
        Step from = line.steps.get(i - 1);
        Step to = line.steps.get(i);
        micros
            .computeIfAbsent(from.kind(), any -> new EnumMap<>(Kind.class))
            .computeIfAbsent(to.kind(), any -> new ArrayList<>())
            .add(Math.max(0, to.atMicros() - from.atMicros()));
      }
    }
    List<TraceSummary.Leg> legs = new ArrayList<>();
    micros.forEach((from, ends) -> ends.forEach((to, times) -> legs.add(leg(from, to, times))));
    return List.copyOf(legs);
  }

  private static Leg leg(Kind from, Kind to, List<Long> micros) {
    Quantiles times = new Quantiles(micros.stream().mapToLong(Long::longValue));
    return new Leg(
        from.key(),
        to.key(),
        times.count(),
        Duration.ofNanos(1000 * times.at(0.5)),
        Duration.ofNanos(1000 * times.at(0.95)));
  }
}
