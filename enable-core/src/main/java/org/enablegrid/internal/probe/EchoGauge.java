package org.enablegrid.internal.probe;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import org.enablegrid.internal.util.Units;
import org.jspecify.annotations.Nullable;

/**
 * Finds the bottleneck toward a host that only answers pings, as pchar does, from how much longer a
 * large echo takes than a small one.
 *
 * <p>A large echo travels as a train of fragments, and comes back once all have arrived. Each
 * fragment after the first adds its time on the narrowest link, once each way: at 45 Mbit/s, three
 * more fragments add 2 x 3 x 12,000 bits / 45 Mbit/s = 1.6 ms. Echoes grow only until that is long
 * enough to time, so they fit a 2 ms queue. If the two directions differ, this is their harmonic
 * mean.
 */
final class EchoGauge {
  private static final int ECHOES = 4;
  private static final int FIRST_PACKETS = 4;

  /** An IP datagram holds no more. */
  private static final int MAX_PACKETS = 44;

  private static final double PACKET_BITS = 1500 * 8;
  private static final double CLEAR_DELAY_MILLIS = 1.5;
  private static final double AIMED_DELAY_MILLIS = 3;
  private static final double MAX_GROWTH = 6;

  /** Below this, the hosts' own work on the fragments is as large. It means 2.5 Gbit/s. */
  private static final double MIN_DELAY_MILLIS = 0.4;

  private static final double MIN_INTERVAL_MILLIS = 10;

  /** How much longer an echo of several packets took than an echo of one. */
  record Delay(int packets, double millis, double noiseMillis) {
    long bitsPerSecond() {
      return Math.round(2 * (packets - 1) * PACKET_BITS / (millis / 1000));
    }

    boolean exceeds(double floorMillis) {
      return millis >= Math.max(floorMillis, 2 * noiseMillis);
    }
  }

  private final Pinger pinger;
  private final Optional<Duration> rtt;

  EchoGauge(Pinger pinger, Optional<Duration> rtt) {
    this.pinger = pinger;
    this.rtt = rtt;
  }

  /** Returns how long to wait for an echo that may never come. */
  static double waitMillis(Optional<Duration> rtt, double ifUnknown) {
    return rtt.map(known -> 1.5 * Units.millis(known) + 200).orElse(ifUnknown);
  }

  /** Returns a delay that gives the bottleneck, or throws to say why there is none. */
  Delay measure(InetAddress host) throws IOException, InterruptedException {
    PingOutput single = echo(host, 1, 0);
    if (single.isSilent()) {
      throw new IOException("the host does not answer full-size pings");
    }
    Delay best = null;
    int ceiling = MAX_PACKETS;
    int packets = FIRST_PACKETS;
    while (true) {
      Delay delay = delay(host, single, packets);
      int answered = best == null ? 1 : best.packets();
      if (delay == null) {
        // A queue overflowed, or a filter drops fragments. Try once more, half way back.
        boolean again = ceiling == MAX_PACKETS && packets - answered >= 2;
        if (!again) {
          break;
        }
        ceiling = (answered + packets) / 2;
        packets = ceiling;
        continue;
      }
      best = delay;
      double growth = Math.min(MAX_GROWTH, AIMED_DELAY_MILLIS / Math.max(0.01, delay.millis()));
      if (delay.exceeds(CLEAR_DELAY_MILLIS) || packets == ceiling) {
        break;
      }
      packets = Math.min(ceiling, 1 + (int) ((packets - 1) * Math.max(2, growth)));
    }
    if (best == null) {
      throw new IOException("the path drops fragmented pings");
    }
    if (!best.exceeds(MIN_DELAY_MILLIS)) {
      throw new IOException(
          best.millis() < MIN_DELAY_MILLIS
              ? "the path is too fast to time with pings"
              : "the delay varies too much to time the path with pings");
    }
    return best;
  }

  /** Returns the delay of echoes of a given length, or null if none came back. */
  @Nullable Delay delay(InetAddress host, int packets) throws IOException, InterruptedException {
    PingOutput single = echo(host, 1, 0);
    return single.isSilent() ? null : delay(host, single, packets);
  }

  private @Nullable Delay delay(InetAddress host, PingOutput single, int packets)
      throws IOException, InterruptedException {
    double packetMillis =
        Math.max(0, single.minMillis() - rtt.map(Units::millis).orElse(single.minMillis()));
    PingOutput large = echo(host, packets, Math.min(1000, packets * packetMillis));
    if (large.isSilent()) {
      return null;
    }
    // One late echo spoils one run; a queue that others keep filling spoils both.
    double noise =
        Math.min(single.meanMillis() - single.minMillis(), large.meanMillis() - large.minMillis());
    return new Delay(packets, large.minMillis() - single.minMillis(), noise);
  }

  private PingOutput echo(InetAddress host, int packets, double extraMillis)
      throws IOException, InterruptedException {
    int fragmentBytes = host instanceof Inet4Address ? 1480 : 1448;
    return pinger.ping(
        host,
        ECHOES,
        packets * fragmentBytes - 8,
        Math.max(MIN_INTERVAL_MILLIS, extraMillis),
        waitMillis(rtt, 1000) + extraMillis);
  }
}
