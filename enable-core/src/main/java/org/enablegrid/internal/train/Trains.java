package org.enablegrid.internal.train;

import io.netty.channel.Channel;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.TcpInfo;
import org.enablegrid.model.Measurement;

/**
 * Sends packet trains down a connection and lets the kernel time them, so a busy host does not blur
 * them and the receiver need only read.
 *
 * <p>For a burst on an idle connection, TCP_INFO's delivery rate is its bytes over the time from
 * its first packet to its last acknowledgement (net/ipv4/tcp_rate.c).
 */
public final class Trains {
  private static final int SOCKET_BUFFER_BYTES = 2 * TrainGauge.MAX_TRAIN_BYTES;
  private static final long POLL_NANOS = 500_000;

  private static final int RTT_PACKETS = 10;
  private static final int RTT_PACKET_BYTES = Message.BYTES + 1;
  private static final long RTT_PACKET_GAP_NANOS = 200_000;

  /** A train that takes this long can be timed without the kernel. */
  private static final double SLOW_TRAIN_MILLIS = 4;

  /** Puts one train on the connection, in one write of exactly this many bytes. */
  public interface Carrier {
    void send(int bytes);
  }

  /** Why trains did or did not show the bottleneck. The order is the wire format. */
  public enum Outcome {
    TIMED("packet trains"),
    UNTIMED("the sender's TCP paces its packets or cannot time them"),
    LOSS("a loss cut the packet trains short"),
    UNCLEAR("packet trains showed no steady rate"),
    UNCHECKED("packet trains, until a loss");

    private final String note;

    Outcome(String note) {
      this.note = note;
    }

    public String note() {
      return note;
    }
  }

  /** What trains found; a figure that they did not is 0. */
  public record Result(Outcome outcome, long rttNanos, long bitsPerSecond) {
    public Measurement toMeasurement() {
      Measurement.Builder measured = Measurement.builder(PeerTest.TRAINS).note(outcome.note());
      if (rttNanos > 0 && rttNanos < PeerTest.TIME_LIMIT.toNanos()) {
        measured.rtt(Duration.ofNanos(rttNanos));
      }
      return (bitsPerSecond > 0 ? measured.bottleneckBitsPerSecond(bitsPerSecond) : measured)
          .build();
    }
  }

  private Trains() {}

  /** Widens the windows, and picks the congestion control that is open to all and never paces. */
  static void prepare(Channel channel) {
    SocketTuner.setCongestion(channel, "reno");
    SocketTuner.setReceiveBuffer(channel, SOCKET_BUFFER_BYTES);
    SocketTuner.setSendBuffer(channel, SOCKET_BUFFER_BYTES);
  }

  /** Sends trains until they show the bottleneck, for about seven round trips on a long path. */
  public static Result send(Channel channel, Carrier carrier, long allowanceBytes)
      throws IOException, InterruptedException {
    TcpInfo tcp = SocketTuner.tcpInfo(channel);
    String congestion = SocketTuner.congestion(channel);
    if (tcp == null || congestion == null || congestion.startsWith("bbr")) {
      // A connection that began with BBR stays paced, whatever it is switched to.
      return new Result(Outcome.UNTIMED, tcp == null ? 0 : 1000L * tcp.minRttMicros(), 0);
    }
    prepare(channel);
    long giveUpNanos = System.nanoTime() + PeerTest.TIME_LIMIT.toNanos() / 2;
    tcp = awaitAcknowledged(channel, 0, giveUpNanos);
    long rttNanos = 1000L * tcp.minRttMicros();
    long endNanos = System.nanoTime() + 400_000_000 + 4 * rttNanos;
    TrainGauge gauge = new TrainGauge(tcp.mssBytes());
    long leftBytes = allowanceBytes;
    boolean lost = false;
    int segments;
    while (!lost
        && System.nanoTime() - endNanos < (gauge.isClear() ? 0 : 2 * rttNanos)
        && (segments = gauge.next(room(tcp, leftBytes))) > 0) {
      TcpInfo before = tcp;
      int bytes = segments * tcp.mssBytes();
      leftBytes -= bytes;
      long sentNanos = System.nanoTime();
      carrier.send(bytes);
      tcp = awaitAcknowledged(channel, before.bytesAcked() + bytes, giveUpNanos);
      double elapsedMillis = (System.nanoTime() - sentNanos) / 1e6;
      double minRttMillis = tcp.minRttMicros() / 1e3;
      boolean resent = tcp.totalRetransmits() > before.totalRetransmits();
      lost = tcp.slowStartThresholdSegments() != before.slowStartThresholdSegments();
      // The kernel keeps the earlier delivery rate unless the new one is higher.
      if (!resent && tcp.deliveryBytesPerSecond() > before.deliveryBytesPerSecond()) {
        gauge.add(bytes * 1e3 / tcp.deliveryBytesPerSecond(), minRttMillis);
      } else if (!lost && elapsedMillis - minRttMillis > SLOW_TRAIN_MILLIS) {
        gauge.add(elapsedMillis, minRttMillis);
      }
      if (tcp.mssBytes() != before.mssBytes()) {
        // The path's MTU was found, or a larger window let segments grow.
        gauge = new TrainGauge(tcp.mssBytes());
      }
      if (resent && !lost) {
        // A train that outlasts two RTTs draws a needless loss probe, which must leave the link.
        TimeUnit.MICROSECONDS.sleep((long) (1000 * (elapsedMillis - minRttMillis) / segments));
      }
    }
    if (gauge.needsExactRtt()) {
      tcp = sharpenRtt(channel, carrier, giveUpNanos);
      gauge.setMinRtt(tcp.minRttMicros() / 1e3);
    }
    if (lost) {
      gauge.noteLoss();
    }
    long rate = gauge.bitsPerSecond();
    Outcome timed = lost ? Outcome.UNCHECKED : Outcome.TIMED;
    Outcome failed = lost ? Outcome.LOSS : Outcome.UNCLEAR;
    return new Result(rate > 0 ? timed : failed, 1000L * tcp.minRttMicros(), rate);
  }

  /**
   * Gives the kernel more samples of the least RTT, close enough together to keep both hosts awake.
   * They come last, because they would raise the delivery rate above that of the short trains.
   */
  private static TcpInfo sharpenRtt(Channel channel, Carrier carrier, long giveUpNanos)
      throws IOException, InterruptedException {
    long acknowledged = read(channel).bytesAcked();
    for (int i = 0; i < RTT_PACKETS; i++) {
      carrier.send(RTT_PACKET_BYTES);
      LockSupport.parkNanos(RTT_PACKET_GAP_NANOS);
    }
    return awaitAcknowledged(channel, acknowledged + RTT_PACKETS * RTT_PACKET_BYTES, giveUpNanos);
  }

  private static int room(TcpInfo tcp, long leftBytes) {
    long windowBytes = tcp.peerWindowBytes() > 0 ? tcp.peerWindowBytes() : Long.MAX_VALUE;
    return (int) Math.min(tcp.cwndSegments(), Math.min(windowBytes, leftBytes) / tcp.mssBytes());
  }

  private static TcpInfo awaitAcknowledged(Channel channel, long bytes, long giveUpNanos)
      throws IOException, InterruptedException {
    TcpInfo tcp = read(channel);
    while (tcp.bytesAcked() < bytes || tcp.unackedSegments() > 0) {
      if (System.nanoTime() - giveUpNanos > 0) {
        throw new IOException("the peer does not take packet trains in");
      }
      TimeUnit.NANOSECONDS.sleep(Math.max(POLL_NANOS, 20L * tcp.minRttMicros()));
      tcp = read(channel);
    }
    return tcp;
  }

  private static TcpInfo read(Channel channel) throws IOException {
    TcpInfo tcp = SocketTuner.tcpInfo(channel);
    if (tcp == null || tcp.mssBytes() <= 0) {
      throw new IOException("the peer closed the probe connection");
    }
    return tcp;
  }
}
