package org.enablegrid.transfer.internal.watch;

import java.util.Map;
import java.util.Set;
import org.enablegrid.transfer.internal.analysis.StreamHistory;
import org.enablegrid.transfer.internal.trace.Cadence;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.model.TracedFlow;
import org.jspecify.annotations.Nullable;

/** One connection, from when a watch first sees it. */
final class WatchedFlow {
  private static final Set<Field> COUNTERS =
      Set.of(
          Field.DELIVERED_BYTES,
          Field.RECEIVED_BYTES,
          Field.SENT_BYTES,
          Field.RETRANSMITTED_BYTES,
          Field.BUSY_US,
          Field.WINDOW_LIMITED_US,
          Field.BUFFER_LIMITED_US);

  private final Tracer tracer;
  private final long number;
  private final SocketState.Ends ends;
  private final Map<Field, Long> before;
  private final Cadence cadence;
  private final StreamHistory history;
  private SocketState latest;
  private @Nullable Event unrecorded;
  private boolean named;

  /**
   * @param older whether it began before the watch, so that its counts so far are left out
   */
  WatchedFlow(Tracer tracer, long number, SocketState first, boolean older) {
    this.tracer = tracer;
    this.number = number;
    this.ends = first.ends();
    this.before = older ? first.tcp() : Map.of();
    this.cadence = new Cadence(tracer.nowMicros());
    this.latest = first;
    this.history = new StreamHistory(event(Kind.FLOW));
    introduce(first.program());
  }

  private Event event(Kind kind) {
    return tracer.event(kind).with(Field.PEER, ends.peer()).with(Field.STREAM, number);
  }

  private void introduce(String program) {
    named = !program.isEmpty();
    record(
        event(Kind.FLOW)
            .with(Field.PORT, ends.port())
            .with(Field.PEER_PORT, ends.peerPort())
            .with(Field.PROGRAM, program));
  }

  /** Counters that have fallen are those of a new connection between the same ports. */
  boolean goesOnAs(SocketState state) {
    return state.get(Field.SENT_BYTES) >= latest.get(Field.SENT_BYTES)
        && state.get(Field.RECEIVED_BYTES) >= latest.get(Field.RECEIVED_BYTES);
  }

  void sample(SocketState state) {
    latest = state;
    if (!named && !state.program().isEmpty()) {
      introduce(state.program());
    }
    Event event = event(Kind.TCP);
    state
        .tcp()
        .forEach(
            (field, value) ->
                event.withKnown(
                    field,
                    value - (COUNTERS.contains(field) ? before.getOrDefault(field, 0L) : 0)));
    boolean due = cadence.isDue(event.atMicros());
    unrecorded = due ? null : event;
    if (due) {
      record(event);
    }
  }

  TracedFlow end() {
    if (unrecorded != null) {
      record(unrecorded);
    }
    return history.asFlow();
  }

  private void record(Event event) {
    history.add(event);
    tracer.record(event);
  }
}
