package org.enablegrid.transfer.internal.wire;

import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.trace.ClockOffset;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.Tracer;

/** Takes the listener's events at the dialler, and puts them on its clock. Lives on the loop. */
final class EventInlet {
  /** For so long the peer's clock is read often, and its events wait for the best reading. */
  private static final long SETTLING_MICROS = 2_000_000;

  private static final long FIRST_ASKS_EVERY_MICROS = 50_000;
  private static final long LATER_ASKS_EVERY_MICROS = 1_000_000;
  private static final long CLOCK_EVENTS_EVERY_MICROS = 60_000_000;
  private static final int MAX_HELD_EVENTS = 50_000;

  private final Tracer tracer;
  private final String peer;
  private final ControlChannel control;
  private final ClockOffset offset = new ClockOffset();
  private final List<Event> held = new ArrayList<>();
  private long askAtMicros;
  private long settleAtMicros = Long.MAX_VALUE;
  private long clockEventAtMicros;
  private boolean settled;

  EventInlet(Tracer tracer, String peer, ControlChannel control) {
    this.tracer = tracer;
    this.peer = peer;
    this.control = control;
    // Its answer precedes every event, so the briefest transfer has a reading too.
    ask();
  }

  void tick() {
    long nowMicros = tracer.nowMicros();
    if (control.isConnected() && nowMicros >= askAtMicros) {
      askAtMicros = nowMicros + (settled ? LATER_ASKS_EVERY_MICROS : FIRST_ASKS_EVERY_MICROS);
      ask();
    }
    if (!settled && nowMicros >= settleAtMicros) {
      release();
    }
  }

  private void ask() {
    control.send(new FrameWriter(FrameType.CLOCK).number(tracer.nowMicros()).toFrame());
  }

  void answered(FrameReader frame) {
    long nowMicros = tracer.nowMicros();
    boolean news = offset.exchanged(frame.number(), frame.number(), nowMicros);
    settleAtMicros = Math.min(settleAtMicros, nowMicros + SETTLING_MICROS);
    if (news && settled && nowMicros - clockEventAtMicros >= CLOCK_EVENTS_EVERY_MICROS) {
      recordClock();
    }
  }

  void arrived(List<Event> events) {
    if (settled) {
      events.forEach(event -> tracer.record(offset.removeFrom(event)));
    } else if (held.size() < MAX_HELD_EVENTS) {
      held.addAll(events);
    } else {
      tracer.omitted(events.size());
    }
  }

  /** Waits no longer for a better reading. Without any, the events have no time, and are lost. */
  void release() {
    if (!settled && offset.isKnown()) {
      settled = true;
      recordClock();
      arrived(held);
    } else {
      tracer.omitted(held.size());
    }
    held.clear();
  }

  private void recordClock() {
    clockEventAtMicros = tracer.nowMicros();
    tracer.record(
        new Event(Kind.CLOCK, clockEventAtMicros, peer)
            .with(Field.OFFSET_US, offset.aheadMicros())
            .with(Field.ERROR_US, offset.errorMicros()));
  }
}
