package org.enablegrid.transfer.internal.wire;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.LifeLine;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.jspecify.annotations.Nullable;

/**
 * One end's part in the trace of a session. The sender chooses the blocks to follow, and says so on
 * the control connection, which a block may overtake. So the receiver times every block, and keeps
 * the latest until it can have heard. Lives on the loop, except where a method says otherwise.
 */
final class SessionTrace {
  private static final int RECENT_BLOCKS = 4096;
  private static final int MAX_NAME_CHARS = 300;

  private record Place(int handle, long offset) {}

  final Tracer tracer;
  final SendingTrace sending;
  private final Loop loop;
  private final ControlChannel control;

  /** Null at the listener. */
  private final @Nullable EventInlet inlet;

  /** Oldest first. */
  private final Map<Place, LifeLine> recent = new LinkedHashMap<>();

  private SessionTrace(
      Loop loop, ControlChannel control, Tracer tracer, String peer, @Nullable EventInlet inlet) {
    this.loop = loop;
    this.control = control;
    this.tracer = tracer;
    this.sending = new SendingTrace(tracer, peer);
    this.inlet = inlet;
  }

  /** At the dialler: asks the listener to join the trace, under the name {@code peer}. */
  static SessionTrace ask(Loop loop, ControlChannel control, Tracer tracer, String peer) {
    control.send(new FrameWriter(FrameType.TRACE).text(peer).text(tracer.host()).toFrame());
    return new SessionTrace(loop, control, tracer, peer, new EventInlet(tracer, peer, control));
  }

  /** At the listener. All else on its loop is traced too, the sessions that it dials included. */
  static SessionTrace join(Loop loop, ControlChannel control, FrameReader asked) {
    Tracer tracer = new EventOutlet(loop, control, name(asked)).tracer;
    loop.traceWith(tracer);
    return new SessionTrace(loop, control, tracer, name(asked), null);
  }

  private static String name(FrameReader frame) {
    String name = frame.text();
    return name.substring(0, Math.min(name.length(), MAX_NAME_CHARS));
  }

  void frame(FrameReader frame) {
    if (frame.type() == FrameType.FOLLOW) {
      lineAt(new Place(frame.smallNumber(), frame.number())).follow(frame.number());
    } else if (inlet == null) {
      answerClock(frame);
    } else if (frame.type() == FrameType.CLOCK) {
      inlet.answered(frame);
    } else {
      inlet.arrived(EventFrames.read(frame));
    }
  }

  private void answerClock(FrameReader frame) {
    if (frame.type() == FrameType.CLOCK) {
      control.send(
          new FrameWriter(FrameType.CLOCK)
              .number(frame.number())
              .number(Math.max(0, tracer.nowMicros()))
              .toFrame());
    }
  }

  void tick(Collection<DataStream> streams, boolean isSender) {
    if (inlet != null) {
      inlet.tick();
    }
    if (!streams.isEmpty()) {
      tracer.tick();
    }
    if (isSender) {
      sending.tick(streams);
    }
  }

  /** The blocks are given to a stream. */
  void sent(int streamId, List<DataStream.Outgoing> batch) {
    for (DataStream.Outgoing next : batch) {
      LifeLine line = next.block().lifeLine();
      if (line != null) {
        line.passed(sending.about(Kind.SENT, streamId));
        BlockHeader header = next.header();
        line.ifFollowed(number -> loop.execute(() -> announce(header, number)));
      }
    }
  }

  private void announce(BlockHeader header, long number) {
    control.send(
        new FrameWriter(FrameType.FOLLOW)
            .number(header.handle())
            .number(header.range().offset())
            .number(number)
            .toFrame());
  }

  /** A block's first bytes are here. Safe from any thread. */
  void began(BlockHeader header) {
    lineAt(placeOf(header)).passed(Kind.RECEIVED);
  }

  /** All of it is here, and has its CRC. */
  Block verified(BlockHeader header, Block block) {
    LifeLine line = lineAt(placeOf(header));
    line.passed(Kind.VERIFIED);
    return block.followedBy(line);
  }

  private static Place placeOf(BlockHeader header) {
    return new Place(header.handle(), header.range().offset());
  }

  private synchronized LifeLine lineAt(Place place) {
    if (recent.size() >= RECENT_BLOCKS && !recent.containsKey(place)) {
      recent.remove(recent.keySet().iterator().next());
    }
    return recent.computeIfAbsent(place, any -> new LifeLine(tracer));
  }

  void close() {
    if (inlet != null) {
      inlet.release();
    }
  }
}
