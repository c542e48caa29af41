package org.enablegrid.transfer.internal.analysis;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.TraceReader;
import org.enablegrid.transfer.model.TraceSummary;
import org.enablegrid.transfer.model.TracedFlow;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.Tuning;

/** A trace, read and sorted by what its events are about. */
public final class Recording implements TraceSummary {
  private static final int MOST_FAILURES_NAMED = 20;

  private record StreamKey(String host, String peer, long session, long stream) {}

  private record Route(String from, String to, String program) {
    static Route of(StreamHistory stream) {
      return stream.isInbound()
          ? new Route(stream.peer, stream.host, stream.program())
          : new Route(stream.host, stream.peer, stream.program());
    }
  }

  /** All events but those of streams, blocks and requests; oldest first. */
  private final Map<Kind, List<Event>> byKind = new EnumMap<>(Kind.class);

  private final String subject;
  private final Instant started;
  final List<LifeLines.Line> lines;
  final List<FlowHistory> histories;
  final long durationMicros;

  private Recording(TraceReader reader) throws TransferException {
    Map<StreamKey, StreamHistory> streams = new LinkedHashMap<>();
    LifeLines lifeLines = new LifeLines();
    long lastMicros = 0;
    for (Event event = reader.next(); event != null; event = reader.next()) {
      lastMicros = Math.max(lastMicros, event.atMicros());
      if (event.kind().isStep()) {
        lifeLines.add(event);
      } else if (event.kind() == Kind.TCP || event.kind() == Kind.FLOW) {
        addTo(streams, event);
      } else if (event.kind() != Kind.REQUEST) {
        byKind.computeIfAbsent(event.kind(), any -> new ArrayList<>()).add(event);
      }
    }
    byKind.values().forEach(events -> events.sort(Comparator.comparingLong(Event::atMicros)));
    this.subject = reader.subject();
    this.started = reader.started();
    this.durationMicros = last(Kind.END).map(Event::atMicros).orElse(lastMicros);
    this.lines = lifeLines.lines();
    this.histories = flowsOf(streams.values(), all(Kind.DECISION));
  }

  public static Recording read(Path file) throws IOException {
    try (TraceReader reader = TraceReader.open(file)) {
      return new Recording(reader);
    }
  }

  private static void addTo(Map<StreamKey, StreamHistory> streams, Event event) {
    StreamKey key =
        new StreamKey(
            event.host(),
            event.text(Field.PEER),
            event.number(Field.SESSION),
            event.number(Field.STREAM));
    streams.computeIfAbsent(key, any -> new StreamHistory(event)).add(event);
  }

  private static List<FlowHistory> flowsOf(
      Collection<StreamHistory> streams, List<Event> decisions) {
    Map<Route, List<StreamHistory>> byRoute =
        streams.stream()
            .filter(stream -> !stream.samples().isEmpty())
            .sorted(Comparator.comparingLong(stream -> stream.samples().get(0).atMicros()))
            .collect(Collectors.groupingBy(Route::of, LinkedHashMap::new, Collectors.toList()));
    Map<List<String>, List<Event>> decided =
        decisions.stream()
            .collect(Collectors.groupingBy(event -> List.of(event.host(), event.text(Field.PEER))));
    List<FlowHistory> flows = new ArrayList<>();
    byRoute.forEach(
        (route, its) -> {
          // Whoever samples a stream also drives it, even as its receiver.
          List<Event> driving =
              decided.getOrDefault(List.of(its.get(0).host, its.get(0).peer), List.of());
          for (List<StreamHistory> together :
              its.get(0).isWatched() ? overlapping(its) : List.of(its)) {
            flows.add(new FlowHistory(route.from(), route.to(), together, driving));
          }
        });
    flows.sort(Comparator.comparingLong(FlowHistory::bytes).reversed());
    return flows;
  }

  /** A program's parallel connections share a limit, and its later ones may have another. */
  private static List<List<StreamHistory>> overlapping(List<StreamHistory> oldestFirst) {
    List<List<StreamHistory>> groups = new ArrayList<>();
    long endMicros = Long.MIN_VALUE;
    for (StreamHistory stream : oldestFirst) {
      if (stream.samples().get(0).atMicros() > endMicros) {
        groups.add(new ArrayList<>());
      }
      groups.get(groups.size() - 1).add(stream);
      endMicros = Math.max(endMicros, stream.last().atMicros());
    }
    return groups;
  }

  List<Event> all(Kind kind) {
    return byKind.getOrDefault(kind, List.of());
  }

  Optional<Event> last(Kind kind) {
    return all(kind).stream().reduce((earlier, later) -> later);
  }

  /** Each host's most exact reading, as every session with it takes its own. */
  Collection<Event> clocks() {
    Comparator<Event> byError = Comparator.comparingLong(clock -> clock.number(Field.ERROR_US));
    return all(Kind.CLOCK).stream()
        .collect(
            Collectors.toMap(
                Event::host, clock -> clock, BinaryOperator.minBy(byError), TreeMap::new))
        .values();
  }

  Verdict mainVerdict() {
    if (!histories.isEmpty()) {
      return Verdict.of(histories.get(0));
    }
    String slowest =
        legs().stream()
            .max(Comparator.comparing(TraceSummary.Leg::median))
            .map(leg -> " Blocks took longest from " + leg.from() + " to " + leg.to() + ".")
            .orElse("");
    return Verdict.unknown(
        "no limit was seen",
        "No TCP stream was sampled: the work was brief, local, or over GridFTP or SFTP." + slowest,
        "");
  }

  @Override
  public String subject() {
    return subject;
  }

  @Override
  public Instant started() {
    return started;
  }

  @Override
  public Duration duration() {
    return Duration.ofNanos(1000 * Math.max(0, durationMicros));
  }

  @Override
  public long bytes() {
    return last(Kind.END)
        .or(() -> last(Kind.PROGRESS))
        .filter(totals -> totals.has(Field.BYTES))
        .map(totals -> totals.number(Field.BYTES))
        .orElseGet(() -> histories.stream().mapToLong(FlowHistory::bytes).sum());
  }

  @Override
  public Optional<Tuning.Limit> limit() {
    return mainVerdict().limit();
  }

  @Override
  public String verdict() {
    return mainVerdict().toString();
  }

  @Override
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    Event end = last(Kind.END).orElse(null);
    if (end == null) {
      warnings.add("the trace has no end: it is still being written, or was cut short");
    } else if (end.has(Field.ERROR)) {
      warnings.add("the transfer failed: " + end.text(Field.ERROR));
    }
    if (end != null && end.number(Field.FILES_FAILED) > 0) {
      warnings.add("files that failed: " + end.number(Field.FILES_FAILED));
    }
    all(Kind.NOTE).stream()
        .filter(note -> note.has(Field.FILE))
        .limit(MOST_FAILURES_NAMED)
        .forEach(note -> warnings.add(note.text(Field.TEXT)));
    long omitted = all(Kind.OMITTED).stream().mapToLong(event -> event.number(Field.EVENTS)).sum();
    if (omitted > 0) {
      warnings.add("events that found no room in the trace: " + omitted);
    }
    return List.copyOf(warnings);
  }

  @Override
  public List<TracedFlow> flows() {
    return List.copyOf(histories);
  }

  @Override
  public List<TraceSummary.Leg> legs() {
    return LifeLines.legsOf(lines);
  }

  @Override
  public Map<String, Duration> clockOffsets() {
    Map<String, Duration> offsets = new TreeMap<>();
    for (Event clock : clocks()) {
      offsets.put(clock.host(), Duration.of(clock.number(Field.OFFSET_US), ChronoUnit.MICROS));
    }
    return Collections.unmodifiableMap(offsets);
  }
}
