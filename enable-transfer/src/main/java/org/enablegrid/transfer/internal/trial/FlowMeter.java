package org.enablegrid.transfer.internal.trial;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.TcpInfo;
import org.enablegrid.transfer.internal.diagnosis.Flow;
import org.enablegrid.transfer.internal.diagnosis.FlowSeries;
import org.enablegrid.transfer.internal.wire.DataStream;
import org.enablegrid.transfer.internal.wire.Session;
import org.jspecify.annotations.Nullable;

/** Samples the TCP_INFO of a sending session, keeping the totals of streams that have gone. */
final class FlowMeter {
  private record Counters(long delivered, long lost, long windowMicros, long bufferMicros) {
    static final Counters ZERO = new Counters(0, 0, 0, 0);

    static Counters of(DataStream stream, @Nullable TcpInfo tcp) {
      return tcp == null
          ? new Counters(stream.deliveredBytes(), 0, 0, 0)
          : new Counters(
              tcp.bytesAcked() + (long) tcp.sackedSegments() * tcp.mssBytes(),
              tcp.bytesRetransmitted() - tcp.needlessRetransmits() * tcp.mssBytes(),
              tcp.receiveWindowLimitedMicros(),
              tcp.sendBufferLimitedMicros());
    }

    Counters plus(Counters other) {
      return new Counters(
          delivered + other.delivered,
          lost + other.lost,
          windowMicros + other.windowMicros,
          bufferMicros + other.bufferMicros);
    }
  }

  // The bits of tcpi_options, from linux/tcp.h.
  private static final int TIMESTAMPS = 1;
  private static final int SACK = 2;
  private static final int WINDOW_SCALING = 4;

  /** TCP_CA_Open: nothing is missing. */
  private static final int OPEN_STATE = 0;

  private final Session session;
  private final FlowSeries series = new FlowSeries();
  private final Map<DataStream, Counters> open = new HashMap<>();
  private Counters gone = Counters.ZERO;
  private Flow.Handshake handshake = Flow.Handshake.UNKNOWN;
  private int minRttMicros = Integer.MAX_VALUE;

  FlowMeter(Session session) {
    this.session = session;
  }

  void sample(long nowNanos) {
    List<DataStream> working = session.streams();
    working.forEach(stream -> open.putIfAbsent(stream, Counters.ZERO));
    List<TcpInfo> infos = new ArrayList<>();
    boolean repairing = false;
    for (DataStream stream : List.copyOf(open.keySet())) {
      TcpInfo tcp = SocketTuner.tcpInfo(stream.channel());
      if (!stream.channel().isOpen()) {
        gone = gone.plus(requireNonNull(open.remove(stream)));
        continue;
      }
      open.put(stream, Counters.of(stream, tcp));
      repairing |= tcp == null || tcp.caState() != OPEN_STATE;
      if (tcp != null && tcp.minRttMicros() > 0 && working.contains(stream)) {
        infos.add(tcp);
        minRttMicros = Math.min(minRttMicros, tcp.minRttMicros());
        handshake = infos.size() > 1 ? handshake : handshake(stream, tcp);
      }
    }
    Counters total = open.values().stream().reduce(gone, Counters::plus);
    series.add(
        new FlowSeries.Sample(
            nowNanos / 1000,
            working.size(),
            (int) infos.stream().filter(tcp -> tcp.notSentBytes() == 0).count(),
            repairing,
            total.delivered,
            total.lost,
            total.windowMicros,
            total.bufferMicros,
            infos.stream().mapToInt(TcpInfo::rttMicros).min().orElse(0),
            minRttMicros == Integer.MAX_VALUE ? 0 : minRttMicros,
            infos.stream().mapToLong(TcpInfo::peerWindowBytes).max().orElse(0),
            infos.stream()
                .mapToLong(tcp -> (long) tcp.unackedSegments() * tcp.mssBytes())
                .max()
                .orElse(0)));
  }

  private static Flow.Handshake handshake(DataStream stream, TcpInfo tcp) {
    return new Flow.Handshake(
        (tcp.options() & SACK) != 0,
        (tcp.options() & TIMESTAMPS) != 0,
        (tcp.options() & WINDOW_SCALING) != 0,
        tcp.mssBytes(),
        tcp.advertisedMssBytes(),
        Objects.requireNonNullElse(SocketTuner.congestion(stream.channel()), "TCP"));
  }

  Flow sum() {
    return series.sum(handshake);
  }
}
