package org.enablegrid.transfer.internal.analysis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.internal.trace.Quantiles;
import org.enablegrid.transfer.internal.trace.TuningEvents;
import org.enablegrid.transfer.model.TracedFlow;
import org.enablegrid.transfer.model.Tuning;

/** The streams from one host to another, and the decisions that drove them. */
final class FlowHistory implements TracedFlow {
  /** A time for which the controller named one limit. */
  record Span(long fromMicros, long toMicros, Tuning.Limit limit, String reason) {}

  final List<StreamHistory> histories;

  /** Oldest first. */
  final List<Event> decisions;

  private final String from;
  private final String to;
  private final LongSummaryStatistics activeMicros;
  private final Quantiles rttMicros;

  FlowHistory(String from, String to, List<StreamHistory> histories, List<Event> decisions) {
    this.from = from;
    this.to = to;
    this.histories = histories;
    this.decisions = decisions.stream().sorted(Comparator.comparingLong(Event::atMicros)).toList();
    this.activeMicros = activeSamples().mapToLong(TcpSample::atMicros).summaryStatistics();
    this.rttMicros =
        new Quantiles(activeSamples().mapToLong(TcpSample::rttMicros).filter(rtt -> rtt > 0));
  }

  private Stream<TcpSample> activeSamples() {
    return histories.stream().flatMap(stream -> stream.activeSamples().stream());
  }

  @Override
  public String from() {
    return from;
  }

  @Override
  public String to() {
    return to;
  }

  @Override
  public Optional<String> program() {
    return histories.stream()
        .map(StreamHistory::program)
        .filter(name -> !name.isEmpty())
        .findFirst();
  }

  @Override
  public int streams() {

    TreeMap<Long, Integer> changes = new TreeMap<>();
    for (StreamHistory stream : histories) {
      changes.merge(stream.samples().get(0).atMicros(), 1, Integer::sum);
      changes.merge(stream.last().atMicros() + 1, -1, Integer::sum);
    }
    int open = 0;
    int most = 0;
    for (int change : changes.values()) {
      open += change;
      most = Math.max(most, open);
    }
    return most;
  }

  @Override
  public long bytes() {
    return histories.stream().mapToLong(StreamHistory::bytes).sum();
  }

  long durationMicros() {
    return activeMicros.getCount() == 0 ? 0 : activeMicros.getMax() - activeMicros.getMin();
  }

  @Override
  public Duration duration() {
    return Duration.ofNanos(1000 * durationMicros());
  }

  @Override
  public double bytesPerSecond() {
    long bytes = histories.stream().mapToLong(stream -> stream.growth(stream::bytesAt)).sum();
    return durationMicros() == 0 ? 0 : 1e6 * bytes / durationMicros();
  }

  /** The controller's last measure of the full link; 0 if it never was full. */
  long linkBytesPerSecond() {
    return decisions.stream()
        .mapToLong(decision -> decision.number(Field.LINK_BYTES_PER_S))
        .reduce(0, (earlier, later) -> later > 0 ? later : earlier);
  }

  @Override
  public Optional<Duration> rtt() {
    return rttMicros() == 0 ? Optional.empty() : Optional.of(Duration.ofNanos(1000 * rttMicros()));
  }

  long rttMicros() {
    return rttMicros.at(0.5);
  }

  long minRttMicros() {
    return activeSamples()
        .mapToLong(TcpSample::minRttMicros)
        .filter(rtt -> rtt > 0)
        .min()
        .orElse(rttMicros.at(0));
  }

  /** Whether none of its streams was sampled where it sends. */
  boolean isInbound() {
    return outbound().findAny().isEmpty();
  }

  private Stream<StreamHistory> outbound() {
    return histories.stream().filter(stream -> !stream.isInbound());
  }

  @Override
  public OptionalDouble retransmittedShare() {
    long sent = outbound().mapToLong(stream -> stream.last().sentBytes()).sum();
    long again = outbound().mapToLong(stream -> stream.last().retransmittedBytes()).sum();
    return sent <= 0 ? OptionalDouble.empty() : OptionalDouble.of((double) again / sent);
  }

  /** The share of its streams' time that one of the kernel's stopwatches ran. */
  double shareOfTime(ToLongFunction<TcpSample> stopwatch) {
    long micros = outbound().mapToLong(stream -> stream.growth(TcpSample::atMicros)).sum();
    long timed = outbound().mapToLong(stream -> stream.growth(stopwatch)).sum();
    return micros == 0 ? 0 : Math.min(1, (double) timed / micros);
  }

  /** Only Enable's own controller chooses a congestion control. */
  boolean isControlled() {
    return decisions.stream().anyMatch(decision -> decision.has(Field.CONGESTION_CONTROL));
  }

  List<Span> spans() {
    List<Span> spans = new ArrayList<>();
    for (int i = 0; i < decisions.size(); i++) {
      Event decision = decisions.get(i);
      long next = i + 1 < decisions.size() ? decisions.get(i + 1).atMicros() : Long.MAX_VALUE;
      long fromMicros = Math.max(decision.atMicros(), activeMicros.getMin());
      long toMicros = Math.min(next, activeMicros.getMax());
      if (fromMicros < toMicros) {
        TuningEvents.limitOf(decision)
            .map(limit -> new Span(fromMicros, toMicros, limit, decision.text(Field.REASON)))
            .ifPresent(spans::add);
      }
    }
    return spans;
  }

  @Override
  public Optional<Tuning.Limit> limit() {
    return Verdict.of(this).limit();
  }

  @Override
  public String verdict() {
    return Verdict.of(this).clause();
  }
}
