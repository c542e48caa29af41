package org.enablegrid.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.internal.util.Units;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.Observation;

/** Addresses and samples that no packet is ever sent to, and a port on loopback. */
public final class Fixtures {
  public static final InetAddress LOCAL = Addresses.parse("192.0.2.1");
  public static final InetAddress LOOPBACK = Addresses.parse("127.0.0.1");
  public static final long NOW = 1_800_000_000_000L;
  public static final KernelLimits STOCK =
      new KernelLimits(6 << 20, 4 << 20, 212_992, 212_992, "cubic", List.of("reno", "cubic"), 8);

  private Fixtures() {}

  public static PathKey path(String remote) {
    return new PathKey(LOCAL, Addresses.parse(remote), Direction.SEND);
  }

  public static Measurement.Builder figures(String test, double rttMillis, double megabits) {
    Measurement.Builder figures = Measurement.builder(test);
    if (rttMillis > 0) {
      figures.rtt(Units.ofMillis(rttMillis));
    }
    return megabits > 0 ? figures.bottleneckBitsPerSecond(Units.ofMegabits(megabits)) : figures;
  }

  public static Sample sample(String remote, double rttMillis, double megabits) {
    return Sample.at(NOW, path(remote), figures("bottleneck", rttMillis, megabits).build(), null);
  }

  /** A transfer that found 180 ms and this bottleneck. */
  public static Observation transfer(
      InetAddress local, InetAddress remote, Direction direction, double megabits) {
    return Observation.of(local, remote, direction, 10_000_000, Duration.ofSeconds(100))
        .withRtt(Duration.ofMillis(180))
        .withBottleneckBitsPerSecond(Units.ofMegabits(megabits));
  }

  /** A port that is ours and refuses connections for as long as the socket is open. */
  public static Socket closedPort() throws IOException {
    Socket socket = new Socket();
    socket.bind(new InetSocketAddress(LOOPBACK, 0));
    return socket;
  }
}
