package org.enablegrid.transfer.internal.wire;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.TcpInfo;
import org.enablegrid.transfer.internal.trace.Cadence;
import org.enablegrid.transfer.internal.trace.Event;
import org.enablegrid.transfer.internal.trace.Field;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.TcpEvents;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.internal.trace.TuningEvents;
import org.jspecify.annotations.Nullable;

/**
 * Samples the sending end of a traced session: its streams and its controller. Lives on the loop.
 */
final class SendingTrace {
  /** A cap this high is set only to make the kernel pace. */
  private static final long BOUNDLESS_BYTES_PER_SECOND = 1L << 40;

  private final Tracer tracer;
  private final String peer;
  private final Cadence cadence;

  /** Tells streams from those of the same numbers in another session between the same hosts. */
  private final int session = ThreadLocalRandom.current().nextInt(1_000_000);

  private @Nullable PathReport report;
  private long pacingBytesPerSecond;
  private Map<Field, Object> lastDecision = Map.of();

  SendingTrace(Tracer tracer, String peer) {
    this.tracer = tracer;
    this.peer = peer;
    this.cadence = tracer.newCadence();
  }

  void tuned(PathReport latest) {
    boolean first = report == null;
    report = latest;
    if (first) {
      recordDecision();
    }
  }

  void paced(long bytesPerSecond) {
    pacingBytesPerSecond = bytesPerSecond < BOUNDLESS_BYTES_PER_SECOND ? bytesPerSecond : 0;
  }

  void tick(Collection<DataStream> streams) {
    if (cadence.isDue(tracer.nowMicros())) {
      streams.forEach(this::recordState);
      recordDecision();
    }
  }

  /** An event that names a stream of this session. */
  Event about(Kind kind, int streamId) {
    return tracer
        .event(kind)
        .with(Field.PEER, peer)
        .with(Field.SESSION, session)
        .with(Field.STREAM, streamId);
  }

  private void recordState(DataStream stream) {
    if (stream.hasEnded()) {
      return;
    }
    Event event = about(Kind.TCP, stream.id());
    TcpInfo tcp = SocketTuner.tcpInfo(stream.channel());
    tracer.record(
        tcp == null
            ? event.with(Field.DELIVERED_BYTES, stream.deliveredBytes())
            : TcpEvents.sending(event, tcp));
  }

  private void recordDecision() {
    if (report == null) {
      return;
    }
    Event decision =
        TuningEvents.decision(tracer, report)
            .with(Field.PEER, peer)
            .withKnown(Field.PACING_BYTES_PER_S, pacingBytesPerSecond)
            .withKnown(Field.LINK_BYTES_PER_S, report.bottleneckBytesPerSecond());
    if (!decision.fields().equals(lastDecision)) {
      lastDecision = decision.fields();
      tracer.record(decision);
    }
  }
}
