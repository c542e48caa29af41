package org.enablegrid.transfer.internal.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.Quantiles;
import org.enablegrid.transfer.model.TracedFlow;
import org.jspecify.annotations.Nullable;

/** The samples of one TCP connection, taken at one of its ends. */
public final class StreamHistory {
  final String host;
  final String peer;
  final long number;
  private final List<TcpSample> samples = new ArrayList<>();
  private @Nullable Event flow;
  private boolean sorted = true;

  /** From any event that names the stream. */
  public StreamHistory(Event first) {
    this.host = first.host();
    this.peer = first.text(Field.PEER);
    this.number = first.number(Field.STREAM);
  }

  /** Takes a {@code tcp} or {@code flow} event. */
  public void add(Event event) {
    if (event.kind() == Kind.FLOW) {
      flow = event;
    } else {
      sorted &= samples.isEmpty() || samples.get(samples.size() - 1).atMicros() <= event.atMicros();
      samples.add(TcpSample.of(event));
    }
  }

  /** A watched connection as a flow of its own, once it has a sample. */
  public TracedFlow asFlow() {
    String near = withPort(host, Field.PORT);
    String far = withPort(peer, Field.PEER_PORT);
    return isInbound()
        ? new FlowHistory(far, near, List.of(this), List.of())
        : new FlowHistory(near, far, List.of(this), List.of());
  }

  private String withPort(String name, Field port) {
    return (name.contains(":") ? "[" + name + "]" : name) + ":" + requireNonNull(flow).number(port);
  }

  String name() {
    return flow == null
        ? "stream " + number
        : (program() + " :" + flow.number(Field.PORT) + " to :" + flow.number(Field.PEER_PORT))
            .strip();
  }

  boolean isWatched() {
    return flow != null;
  }

  String program() {
    return flow == null ? "" : flow.text(Field.PROGRAM);
  }

  /** Oldest first. */
  List<TcpSample> samples() {
    if (!sorted) {
      samples.sort(Comparator.comparingLong(TcpSample::atMicros));
      sorted = true;
    }
    return samples;
  }

  TcpSample last() {
    return samples().get(samples.size() - 1);
  }

  /** Whether the data came to the host that was sampled, which then knows little of it. */
  boolean isInbound() {
    return last().receivedBytes() > last().deliveredBytes();
  }

  long bytes() {
    return bytesAt(last());
  }

  long bytesAt(TcpSample sample) {
    return isInbound() ? sample.receivedBytes() : sample.deliveredBytes();
  }

  /** Without the idle time before and after its data. Empty if none moved between samples. */
  List<TcpSample> activeSamples() {
    List<TcpSample> all = samples();
    int first = 0;
    int last = all.size() - 1;
    while (first < last && bytesAt(all.get(first + 1)) == bytesAt(all.get(first))) {
      first++;
    }
    while (first < last && bytesAt(all.get(last - 1)) == bytesAt(all.get(last))) {
      last--;
    }
    return first < last ? all.subList(first, last + 1) : List.of();
  }

  /** The rate in each successive stretch of at least this length, in bytes a second. */
  Quantiles rates(long stretchMicros) {
    LongStream.Builder rates = LongStream.builder();
    TcpSample from = null;
    for (TcpSample sample : activeSamples()) {
      if (from == null) {
        from = sample;
      } else if (sample.atMicros() - from.atMicros() >= stretchMicros) {
        rates.add(
            (long)
                (1e6 * (bytesAt(sample) - bytesAt(from)) / (sample.atMicros() - from.atMicros())));
        from = sample;
      }
    }
    return new Quantiles(rates.build());
  }

  /** How much a counter grew while data moved. */
  long growth(ToLongFunction<TcpSample> counter) {
    List<TcpSample> active = activeSamples();
    return active.isEmpty()
        ? 0
        : counter.applyAsLong(active.get(active.size() - 1)) - counter.applyAsLong(active.get(0));
  }
}
