package org.enablegrid.transfer.internal.analysis;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.enablegrid.transfer.internal.diagnosis.Words;
import org.enablegrid.transfer.internal.page.Page;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.TuningEvents;
import org.enablegrid.transfer.model.TraceSummary;

/** Gives {@code report.js} its data: a recording, cut down to what a browser can draw. */
public final class ReportPage {
  private static final int MOST_FLOWS = 50;
  private static final int MOST_STREAMS = 200;
  private static final int MOST_HOSTS = 50;
  private static final int MOST_LINES = 20_000;
  private static final int MOST_LOG_ENTRIES = 500;

  private final Recording trace;
  private final TimeGrid grid;
  private final List<FlowHistory> flows;

  private ReportPage(Recording trace) {
    this.trace = trace;
    this.grid = new TimeGrid(trace.durationMicros);
    this.flows = trace.histories.stream().limit(MOST_FLOWS).toList();
  }

  public static byte[] render(Recording trace) throws IOException {
    return Page.load(ReportPage.class, "report")
        .render(trace.subject(), new ReportPage(trace).data());
  }

  private Map<String, Object> data() {
    double[] moved = new double[grid.steps];
    grid.addRate(
        moved, trace.all(Kind.PROGRESS), Event::atMicros, event -> event.number(Field.BYTES));
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("subject", trace.subject());
    data.put("started", trace.started().toString());
    data.put("seconds", trace.durationMicros / 1e6);
    data.put("bytes", trace.bytes());
    data.put("verdict", verdict(trace.mainVerdict()));
    data.put("warnings", trace.warnings());
    data.put("stepSeconds", grid.stepMicros / 1e6);
    data.put("moved", compact(moved));
    data.put("flowCount", trace.histories.size());
    data.put("flows", flows.stream().map(this::flow).toList());
    data.put("hosts", hosts());
    data.put("lines", lines());
    data.put("legs", trace.legs().stream().map(ReportPage::leg).toList());
    data.put("log", log());
    return data;
  }

  private static Map<String, Object> verdict(Verdict verdict) {
    return Map.of(
        "limit", verdict.limit().map(TuningEvents::key).orElse(""),
        "headline", verdict.headline(),
        "evidence", verdict.evidence(),
        "advice", verdict.advice());
  }

  private Map<String, Object> flow(FlowHistory flow) {
    double[] rate = new double[grid.steps];
    double[] retransmitted = new double[grid.steps];
    for (StreamHistory stream : flow.histories) {
      grid.addRate(rate, stream.samples(), TcpSample::atMicros, stream::bytesAt);
      grid.addRate(
          retransmitted, stream.samples(), TcpSample::atMicros, TcpSample::retransmittedBytes);
    }
    grid.endRate(
        rate,
        flow.histories.stream().mapToLong(stream -> stream.last().atMicros()).max().orElse(0));
    Map<String, Object> data = figures(flow);
    data.put("from", flow.from());
    data.put("to", flow.to());
    data.put("program", flow.program().orElse(""));
    data.put("start", flow.histories.get(0).samples().get(0).atMicros() / 1e6);
    data.put("verdict", verdict(Verdict.of(flow)));
    data.put("inbound", flow.isInbound());
    data.put("link", flow.linkBytesPerSecond());
    data.put("streamsAtOnce", flow.streams());
    data.put("streamCount", flow.histories.size());
    data.put("rates", compact(rate));
    data.put("retransmissions", compact(retransmitted));
    data.put("pacing", compact(pacing(flow)));
    data.put("spans", flow.spans().stream().map(ReportPage::span).toList());
    data.put("streams", busiest(flow).stream().map(this::stream).toList());
    return data;
  }

  private List<StreamHistory> busiest(FlowHistory flow) {
    return flow.histories.stream()
        .sorted(Comparator.comparingLong(StreamHistory::bytes).reversed())
        .limit(MOST_STREAMS / flows.size())
        .sorted(Comparator.comparingLong(stream -> stream.number))
        .toList();
  }

  /** The last decision stands to the end. */
  private double[] pacing(FlowHistory flow) {
    List<Event> decisions = new ArrayList<>(flow.decisions);
    if (!decisions.isEmpty()) {
      Event last = decisions.get(decisions.size() - 1);
      decisions.add(last.at(Math.max(last.atMicros(), trace.durationMicros)));
    }
    return grid.levels(
        decisions, Event::atMicros, event -> known(event.number(Field.PACING_BYTES_PER_S)));
  }

  private static List<Object> span(FlowHistory.Span span) {
    return List.of(span.fromMicros() / 1e6, span.toMicros() / 1e6, TuningEvents.key(span.limit()));
  }

  private static Map<String, Object> figures(FlowHistory flow) {
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("bytes", flow.bytes());
    data.put("rate", flow.bytesPerSecond());
    data.put("rtt", known(flow.rttMicros()) / 1e3);
    data.put("minRtt", known(flow.minRttMicros()) / 1e3);
    data.put("retransmitted", flow.retransmittedShare().orElse(Double.NaN));
    data.put("windowLimited", flow.shareOfTime(TcpSample::windowLimitedMicros));
    data.put("bufferLimited", flow.shareOfTime(TcpSample::bufferLimitedMicros));
    return data;
  }

  private Map<String, Object> stream(StreamHistory stream) {
    Map<String, Object> data =
        figures(new FlowHistory(stream.host, stream.peer, List.of(stream), List.of()));
    data.put("name", stream.name());
    data.put("inFlight", levels(stream, sample -> (double) sample.inFlightBytes()));
    data.put("cwnd", levels(stream, sample -> known(sample.cwndBytes())));
    data.put("peerWindow", levels(stream, sample -> known(sample.peerWindowBytes())));
    data.put("rtts", levels(stream, sample -> known(sample.rttMicros()) / 1e3));
    return data;
  }

  private List<Number> levels(StreamHistory stream, ToDoubleFunction<TcpSample> level) {
    return compact(grid.levels(stream.samples(), TcpSample::atMicros, level));
  }

  private List<Map<String, Object>> hosts() {
    Map<String, Map<String, Object>> hosts = new LinkedHashMap<>();
    Function<String, Map<String, Object>> blank = name -> new HashMap<>(Map.of("name", name));
    trace.all(Kind.CPU).stream()
        .collect(Collectors.groupingBy(Event::host, TreeMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .limit(MOST_HOSTS)
        .forEach(
            host -> hosts.computeIfAbsent(host.getKey(), blank).put("cpu", load(host.getValue())));
    for (Event clock : trace.clocks()) {
      Map<String, Object> host = hosts.computeIfAbsent(clock.host(), blank);
      host.put("ahead", clock.number(Field.OFFSET_US) / 1e3);
      host.put("error", clock.number(Field.ERROR_US) / 1e3);
    }
    return hosts.values().stream().limit(MOST_HOSTS).toList();
  }

  private List<Number> load(List<Event> samples) {
    return compact(
        grid.levels(samples, Event::atMicros, event -> event.number(Field.BUSY_PERCENT) / 100.0));
  }

  private List<Map<String, Object>> lines() {
    int stride = 1 + trace.lines.size() / MOST_LINES;
    return IntStream.iterate(0, i -> i < trace.lines.size(), i -> i + stride)
        .mapToObj(i -> line(trace.lines.get(i)))
        .toList();
  }

  private Map<String, Object> line(LifeLines.Line line) {
    return Map.of(
        "file", line.file,
        "offset", line.offset,
        "bytes", line.bytes,
        "flows",
            IntStream.range(0, flows.size())
                .filter(i -> line.hops.contains(List.of(flows.get(i).from(), flows.get(i).to())))
                .toArray(),
        "steps",
            line.steps.stream()
                .map(step -> List.of(step.atMicros() / 1e6, step.kind().key()))
                .toList());
  }

  private static Map<String, Object> leg(TraceSummary.Leg leg) {
    return Map.of(
        "from",
        leg.from(),
        "to",
        leg.to(),
        "median",
        leg.median().toNanos() / 1e6,
        "high",
        leg.percentile95().toNanos() / 1e6);
  }

  /** Notes, and the decisions that changed more than a rate. */
  private List<List<Object>> log() {
    List<Event> entries = new ArrayList<>(trace.all(Kind.NOTE));
    Map<List<String>, String> latest = new HashMap<>();
    for (Event decision : trace.all(Kind.DECISION)) {
      String text = describe(decision);
      if (!text.equals(latest.put(List.of(decision.host(), decision.text(Field.PEER)), text))) {
        entries.add(
            new Event(Kind.NOTE, decision.atMicros(), decision.host()).with(Field.TEXT, text));
      }
    }
    return entries.stream()
        .sorted(Comparator.comparingLong(Event::atMicros))
        .limit(MOST_LOG_ENTRIES)
        .map(entry -> List.<Object>of(entry.atMicros() / 1e6, entry.host(), entry.text(Field.TEXT)))
        .toList();
  }

  private static String describe(Event decision) {
    long streams = decision.number(Field.STREAMS);
    String control = decision.text(Field.CONGESTION_CONTROL);
    return (streams + " " + control).strip()
        + (streams == 1 ? " stream with " : " streams with ")
        + decision.text(Field.PEER)
        + ": "
        + decision.text(Field.REASON);
  }

  private static double known(long value) {
    return value > 0 ? (double) value : Double.NaN;
  }

  /** Four digits are more than a chart shows, and keep the page small. */
  private static List<Number> compact(double[] values) {
    return Arrays.stream(values)
        .<Number>mapToObj(
            value -> Double.isFinite(value) ? Words.rounded(value, 4) : Double.valueOf(value))
        .toList();
  }
}
