package org.enablegrid.transfer.internal.trace;

import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.TcpInfo;

/** Puts the kernel's view of a connection into events. */
public final class TcpEvents {
  private static final long LOOK_EVERY_MILLIS = 50;

  private TcpEvents() {}

  /** Adds the state of a connection's sending half. */
  public static Event sending(Event event, TcpInfo tcp) {
    long mss = tcp.mssBytes();
    return event
        .with(Field.DELIVERED_BYTES, tcp.bytesAcked() + mss * tcp.sackedSegments())
        .with(Field.SENT_BYTES, tcp.bytesSent())
        .with(Field.RETRANSMITTED_BYTES, tcp.bytesRetransmitted())
        .withKnown(Field.RTT_US, tcp.rttMicros())
        .withKnown(Field.MIN_RTT_US, tcp.minRttMicros())
        .with(Field.CWND_BYTES, mss * tcp.cwndSegments())
        .with(Field.PEER_WINDOW_BYTES, tcp.peerWindowBytes())
        .with(Field.IN_FLIGHT_BYTES, mss * tcp.unackedSegments())
        .with(Field.UNSENT_BYTES, tcp.notSentBytes())
        .with(Field.BUSY_US, tcp.busyMicros())
        .with(Field.WINDOW_LIMITED_US, tcp.receiveWindowLimitedMicros())
        .with(Field.BUFFER_LIMITED_US, tcp.sendBufferLimitedMicros());
  }

  /** Samples a connection to a server that does not run Enable, until it closes. */
  public static void follow(Tracer tracer, Channel channel, String peer) {
    Cadence cadence = tracer.newCadence();
    int stream = channel.localAddress() instanceof InetSocketAddress local ? local.getPort() : 0;
    Runnable sample =
        () -> {
          TcpInfo tcp = cadence.isDue(tracer.nowMicros()) ? SocketTuner.tcpInfo(channel) : null;
          if (tcp != null) {
            Event event = tracer.event(Kind.TCP).with(Field.PEER, peer).with(Field.STREAM, stream);
            tracer.record(sending(event, tcp).with(Field.RECEIVED_BYTES, tcp.bytesReceived()));
          }
        };
    ScheduledFuture<?> sampling =
        channel
            .eventLoop()
            .scheduleAtFixedRate(sample, 0, LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    channel.closeFuture().addListener(closed -> sampling.cancel(false));
  }
}
