package org.enablegrid.transfer.internal.wire;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Tracer;

/**
 * Sends the listener's events to the dialler that asked for them. They leave at the loop's next
 * turn, so each goes before the reply that it led to, and a session's end waits for none.
 */
final class EventOutlet {
  /** Half of the backlog at which an ordered transfer would wait for its client. */
  private static final long MAX_BACKLOG_BYTES = 2 << 20;

  final Tracer tracer;
  private final Loop loop;
  private final ControlChannel control;
  private final Queue<Event> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean flushing = new AtomicBoolean();

  EventOutlet(Loop loop, ControlChannel control, String host) {
    this.loop = loop;
    this.control = control;
    this.tracer = new Tracer(host, Tracer.steadyClock(), this::add);
  }

  private void add(Event event) {
    waiting.add(event);
    if (!flushing.getAndSet(true)) {
      loop.execute(this::flush);
    }
  }

  private void flush() {
    flushing.set(false);
    while (!waiting.isEmpty() && control.unacknowledgedBytes() < MAX_BACKLOG_BYTES) {
      control.send(EventFrames.toFrame(waiting));
    }
    while (waiting.poll() != null) {
      tracer.omitted(1);
    }
  }
}
