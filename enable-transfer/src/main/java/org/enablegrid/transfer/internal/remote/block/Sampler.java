package org.enablegrid.transfer.internal.remote.block;

import java.util.HashMap;
import java.util.Map;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.TcpInfo;
import org.enablegrid.transfer.internal.tuning.PathSample;
import org.enablegrid.transfer.internal.wire.DataStream;
import org.enablegrid.transfer.internal.wire.Session;
import org.jspecify.annotations.Nullable;

/** Sums the streams' TCP_INFO into one sample, keeping the totals of streams that have gone. */
final class Sampler {
  private record Counters(
      long delivered, long sent, long retransmitted, long busyMicros, long limitedMicros) {
    static final Counters ZERO = new Counters(0, 0, 0, 0, 0);

    static Counters of(DataStream stream, @Nullable TcpInfo tcp) {
      return tcp == null
          ? new Counters(stream.deliveredBytes(), 0, 0, 0, 0)
          : new Counters(
              tcp.bytesAcked(),
              tcp.bytesSent(),
              tcp.bytesRetransmitted(),
              tcp.busyMicros(),
              tcp.receiveWindowLimitedMicros() + tcp.sendBufferLimitedMicros());
    }

    Counters plusChange(Counters before, Counters now) {
      return new Counters(
          delivered + now.delivered - before.delivered,
          sent + now.sent - before.sent,
          retransmitted + now.retransmitted - before.retransmitted,
          busyMicros + now.busyMicros - before.busyMicros,
          limitedMicros + now.limitedMicros - before.limitedMicros);
    }
  }

  private final Session session;
  private final boolean hasTcpInfo;
  private final Map<DataStream, Counters> lastSeen = new HashMap<>();
  private Counters totals = Counters.ZERO;
  private int minRttMicros;

  Sampler(Session session, boolean hasTcpInfo) {
    this.session = session;
    this.hasTcpInfo = hasTcpInfo;
  }

  void add(DataStream stream) {
    lastSeen.put(stream, Counters.ZERO);
  }

  PathSample sample(long nowNanos) {
    long rttSumMicros = 0;
    long inFlightBytes = 0;
    int measured = 0;
    lastSeen.keySet().removeIf(stream -> !stream.channel().isOpen());
    for (Map.Entry<DataStream, Counters> entry : lastSeen.entrySet()) {
      TcpInfo tcp = hasTcpInfo ? SocketTuner.tcpInfo(entry.getKey().channel()) : null;
      if (tcp != null || !hasTcpInfo) {
        Counters now = Counters.of(entry.getKey(), tcp);
        totals = totals.plusChange(entry.setValue(now), now);
      }
      if (tcp != null && tcp.minRttMicros() > 0) {
        measured++;
        rttSumMicros += tcp.rttMicros();
        inFlightBytes += (long) tcp.unackedSegments() * tcp.mssBytes();
        minRttMicros =
            minRttMicros == 0 ? tcp.minRttMicros() : Math.min(minRttMicros, tcp.minRttMicros());
      }
    }
    return new PathSample(
        nowNanos,
        session.streams().size(),
        session.allowedStreams(),
        totals.delivered,
        session.sendQueue().starvedNanos(nowNanos),
        session.isPeerPaused(),
        totals.sent,
        totals.retransmitted,
        totals.busyMicros,
        totals.limitedMicros,
        (int) (rttSumMicros / Math.max(1, measured)),
        minRttMicros,
        inFlightBytes);
  }
}
