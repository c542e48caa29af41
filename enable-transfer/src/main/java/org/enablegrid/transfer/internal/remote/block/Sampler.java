package org.enablegrid.transfer.internal.remote.block;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.TcpInfo;
import org.enablegrid.transfer.internal.load.HostLoad;
import org.enablegrid.transfer.internal.tuning.PathSample;
import org.enablegrid.transfer.internal.tuning.RttFloor;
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
              tcp.bytesAcked() + (long) tcp.sackedSegments() * tcp.mssBytes(),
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
  private final HostLoad load = new HostLoad();
  private Counters totals = Counters.ZERO;
  private final RttFloor floor = new RttFloor();
  private long[] able = new long[0];

  Sampler(Session session, boolean hasTcpInfo) {
    this.session = session;
    this.hasTcpInfo = hasTcpInfo;
  }

  void add(DataStream stream) {
    lastSeen.put(stream, Counters.ZERO);
  }

  /** Those that are retired and still finishing too. */
  Set<DataStream> streams() {
    return lastSeen.keySet();
  }

  /** What each sending stream's congestion window allowed at the last sample. */
  long[] ableBytesPerSecond() {
    return able;
  }

  PathSample sample() {
    long nowNanos = System.nanoTime();
    int rttMicros = Integer.MAX_VALUE;
    long[] rates = new long[lastSeen.size()];
    long inFlightBytes = 0;
    long congestionWindowBytes = 0;
    int measured = 0;
    int sending = 0;
    lastSeen.keySet().removeIf(stream -> !stream.channel().isOpen());
    for (Map.Entry<DataStream, Counters> entry : lastSeen.entrySet()) {
      TcpInfo tcp = hasTcpInfo ? SocketTuner.tcpInfo(entry.getKey().channel()) : null;
      if (tcp != null || !hasTcpInfo) {
        Counters now = Counters.of(entry.getKey(), tcp);
        totals = totals.plusChange(entry.setValue(now), now);
      }
      boolean isSending = entry.getKey().isSending(tcp == null ? 0 : tcp.notSentBytes());
      sending += isSending ? 1 : 0;
      if (isSending && tcp != null && tcp.minRttMicros() > 0) {
        congestionWindowBytes += (long) tcp.cwndSegments() * tcp.mssBytes();
        rates[measured++] =
            (long) tcp.cwndSegments() * tcp.mssBytes() * 1_000_000 / Math.max(1, tcp.rttMicros());
        rttMicros = Math.min(rttMicros, tcp.rttMicros());
        inFlightBytes += (long) tcp.unackedSegments() * tcp.mssBytes();
        floor.add(nowNanos, tcp.rttMicros(), tcp.minRttMicros());
      }
    }
    able = Arrays.copyOf(rates, measured);
    return new PathSample(
        (nowNanos + System.nanoTime()) / 2,
        sending,
        session.allowedStreams(),
        totals.delivered,
        session.sendQueue().starvedNanos(nowNanos),
        session.isPeerPaused(),
        load.busy(nowNanos),
        totals.sent,
        totals.retransmitted,
        totals.busyMicros,
        totals.limitedMicros,
        measured > 0 ? rttMicros : floor.micros(),
        floor.micros(),
        inFlightBytes,
        congestionWindowBytes);
  }
}
