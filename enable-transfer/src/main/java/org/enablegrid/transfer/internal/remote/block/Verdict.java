package org.enablegrid.transfer.internal.remote.block;

import java.util.Optional;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.TcpInfo;
import org.enablegrid.transfer.internal.tuning.Limit;
import org.enablegrid.transfer.internal.wire.DataStream;
import org.enablegrid.transfer.internal.wire.Session;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;

/** The controller's limit, as the public API names it. */
final class Verdict {
  private Verdict() {}

  static Optional<Tuning.Limit> of(Limit limit, Session session) {
    return Optional.ofNullable(
        switch (limit) {
          case UNKNOWN -> null;
          case WINDOW -> tighterBuffer(session);
          case LOSS -> Tuning.Limit.LOSS;
          case LINK -> Tuning.Limit.LINK;
          case CPU -> Tuning.Limit.CPU;
          case SOURCE, SINK -> Tuning.Limit.DISK;
          case RATE_LIMIT -> Tuning.Limit.RATE_LIMIT;
        });
  }

  /** The one that the streams have waited on longer; null without TCP_INFO. */
  private static Tuning.@Nullable Limit tighterBuffer(Session session) {
    long receiveMicros = 0;
    long sendMicros = 0;
    for (DataStream stream : session.streams()) {
      TcpInfo tcp = SocketTuner.tcpInfo(stream.channel());
      if (tcp != null) {
        receiveMicros += tcp.receiveWindowLimitedMicros();
        sendMicros += tcp.sendBufferLimitedMicros();
      }
    }
    if (receiveMicros + sendMicros == 0) {
      return null;
    }
    return receiveMicros >= sendMicros ? Tuning.Limit.RECEIVE_WINDOW : Tuning.Limit.SEND_BUFFER;
  }
}
