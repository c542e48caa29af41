package org.enablegrid.transfer.internal.analysis;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.transfer.internal.diagnosis.Words;
import org.enablegrid.transfer.internal.trace.Quantiles;
import org.enablegrid.transfer.model.Tuning.Limit;

/**
 * What limited a flow. Where Enable's controller drove it, that is the limit which the controller
 * named for the longest time. Otherwise the kernel's counters decide.
 *
 * @param evidence whole sentences, as is the advice
 */
record Verdict(Optional<Limit> limit, String clause, String evidence, String advice) {
  /** A sender waits on a small window only for what is left of each round trip after its burst. */
  private static final double WAITING_SHARE = 0.3;

  private static final double IDLE_SHARE = 0.5;

  /** A quarter more than the least round trip, and a millisecond, is a standing queue. */
  private static final double QUEUEING_FACTOR = 1.25;

  private static final long QUEUEING_MICROS = 1000;

  /** By Mathis, one segment lost in 10,000 holds 100 ms to 14 Mbit/s. */
  private static final double LOSSY_SHARE = 1e-4;

  /** Slow start takes about this long, and says nothing of limits. */
  private static final int FEWEST_ROUND_TRIPS = 10;

  /** Loss makes a saw of the rate, whose median is well below its peaks. A full link does not. */
  private static final double STEADY_SHARE = 0.95;

  private static final long SHORTEST_STRETCH_MICROS = 350_000;
  private static final int ROUND_TRIPS_PER_STRETCH = 4;
  private static final int FEWEST_STRETCHES = 4;

  static Verdict unknown(String clause, String evidence, String advice) {
    return new Verdict(Optional.empty(), clause, evidence, advice);
  }

  static Verdict of(FlowHistory flow) {
    List<FlowHistory.Span> spans = flow.spans();
    if (!spans.isEmpty()) {
      return byController(flow, spans);
    } else if (flow.isInbound()) {
      return unknown(
          "only the sender can tell the limit",
          figures(flow),
          "Run egrid watch on " + flow.from() + " to see it.");

    } else if (flow.isControlled()
        || flow.durationMicros() <= FEWEST_ROUND_TRIPS * flow.minRttMicros()) {
      return unknown("it ended before a limit showed", figures(flow), "Trace a longer transfer.");
    }
    return byCounters(flow);
  }

  private static Verdict byController(FlowHistory flow, List<FlowHistory.Span> spans) {
    Map<Limit, Long> micros = new EnumMap<>(Limit.class);
    Map<Limit, String> reasons = new EnumMap<>(Limit.class);
    for (FlowHistory.Span span : spans) {
      micros.merge(span.limit(), span.toMicros() - span.fromMicros(), Long::sum);
      reasons.put(span.limit(), span.reason());
    }
    Map.Entry<Limit, Long> longest =
        Collections.max(micros.entrySet(), Map.Entry.comparingByValue());
    String share = Words.percent((double) longest.getValue() / flow.durationMicros());
    String reason = requireNonNull(reasons.get(longest.getKey()));
    boolean adds = !reason.isEmpty() && !reason.equals(clause(longest.getKey(), flow));
    String found = "This held for " + share + " of the time" + (adds ? ": " + reason : "") + ". ";
    return named(longest.getKey(), flow, found + figures(flow));
  }

  private static Verdict byCounters(FlowHistory flow) {
    double window = flow.shareOfTime(TcpSample::windowLimitedMicros);
    double buffer = flow.shareOfTime(TcpSample::bufferLimitedMicros);
    double busy = flow.shareOfTime(TcpSample::busyMicros);
    boolean queued = flow.rttMicros() > QUEUEING_FACTOR * flow.minRttMicros() + QUEUEING_MICROS;
    // Within a host or a room, a slow reader lengthens the round trip as a queue does.
    boolean far = flow.minRttMicros() > QUEUEING_MICROS;
    boolean waited = Math.max(window, buffer) >= WAITING_SHARE;
    String figures = figures(flow);
    if (busy > 0 && busy < IDLE_SHARE) {
      return unknown(
          "the sending program is the limit",
          "TCP had nothing to send for " + Words.percent(1 - busy) + " of the time. " + figures,
          "Look at its disk, its processor and its own rate limit.");
    } else if (queued && (far || !waited)) {
      return named(Limit.LINK, flow, "A queue stood on the path. " + figures);
    } else if (waited) {
      return named(
          window >= buffer ? Limit.RECEIVE_WINDOW : Limit.SEND_BUFFER,
          flow,
          "TCP waited on it for "
              + Words.percent(Math.max(window, buffer))
              + " of the time. "
              + figures);
    } else if (far && isSteady(flow)) {
      return named(
          Limit.LINK,
          flow,
          "The rate stood at a ceiling, as it also would if the program paced it. " + figures);
    } else if (flow.retransmittedShare().orElse(0) >= LOSSY_SHARE) {
      return named(Limit.LOSS, flow, "Packets were lost while no queue stood. " + figures);
    }
    return unknown("no limit showed", figures, "");
  }

  private static boolean isSteady(FlowHistory flow) {
    Quantiles rates =
        Collections.max(flow.histories, Comparator.comparingLong(StreamHistory::bytes))
            .rates(Math.max(SHORTEST_STRETCH_MICROS, ROUND_TRIPS_PER_STRETCH * flow.rttMicros()));
    return rates.count() >= FEWEST_STRETCHES && rates.at(0.5) >= STEADY_SHARE * rates.at(0.9);
  }

  private static String figures(FlowHistory flow) {
    if (flow.durationMicros() == 0) {
      return "No data moved between two samples.";
    }
    StringBuilder text = new StringBuilder("TCP carried " + Words.rate(flow.bytesPerSecond()));
    if (flow.linkBytesPerSecond() > 0) {
      text.append(" of the link's " + Words.rate(flow.linkBytesPerSecond()));
    }
    flow.retransmittedShare()
        .ifPresent(
            share ->
                text.append(
                    ", and sent " + (share > 0 ? Words.percent(share) : "nothing") + " again"));
    if (flow.rttMicros() > 0 && !flow.isInbound()) {
      text.append(". The round trip took " + Words.millis(flow.rttMicros()));
      text.append(", and " + Words.millis(flow.minRttMicros()) + " at best");
    }
    return text + ".";
  }

  private static String clause(Limit limit, FlowHistory flow) {
    return switch (limit) {
      case LINK -> "the link is full";
      case RECEIVE_WINDOW -> "the receive window of " + flow.to() + " is the limit";
      case SEND_BUFFER -> "the send buffer of " + flow.from() + " is the limit";
      case LOSS -> "packet loss is the limit";
      case CPU -> "a processor is the limit";
      case DISK -> "a disk is the limit";
      case RATE_LIMIT -> "it was held to its rate limit";
    };
  }

  private static Verdict named(Limit limit, FlowHistory flow, String evidence) {
    String advice =
        switch (limit) {
          case LINK -> "No tuning can gain; only a faster path can.";
          case RECEIVE_WINDOW ->
              "Use more streams, or raise net.ipv4.tcp_rmem and net.core.rmem_max there; a slow reader closes the window too.";
          case SEND_BUFFER ->
              "Use more streams, or raise net.ipv4.tcp_wmem and net.core.wmem_max there.";
          case LOSS ->
              "More streams or BBR at the sender lessen the harm; the cure lies on the path.";
          case CPU -> "See which host is busy; more stripes spread the work.";
          case DISK -> "The life-lines show whether blocks wait to be read or to be written.";
          case RATE_LIMIT -> "Raise --limit-rate to go faster.";
        };
    return new Verdict(Optional.of(limit), clause(limit, flow), evidence, advice);
  }

  /** The clause, as the start of a sentence. */
  String headline() {
    return clause.substring(0, 1).toUpperCase(Locale.ROOT) + clause.substring(1);
  }

  @Override
  public String toString() {
    return (headline() + ". " + evidence + " " + advice).strip();
  }
}
