package org.enablegrid.internal.probe;

import java.net.InetAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import org.enablegrid.internal.util.Units;
import org.enablegrid.model.Direction;
import org.enablegrid.spi.Probe;
import org.enablegrid.testing.Fixtures;

/**
 * A route whose narrowest link ends at one of its hops. It answers pings at once, and counts the
 * time and traffic that they would take.
 */
final class SimulatedPath implements Pinger, Probe.Target {
  final List<InetAddress> route;
  final int narrowHop;
  final double rttMillis;
  final double megabits;
  double queueMillis = 50;
  double jitterMillis = 0.05;
  int maxPayloadBytes = 65_507;
  long spentBytes;
  double spentMillis;

  private final SplittableRandom random;

  SimulatedPath(List<InetAddress> route, int narrowHop, double rttMillis, double megabits) {
    this.route = route;
    this.narrowHop = narrowHop;
    this.rttMillis = rttMillis;
    this.megabits = megabits;
    random = new SplittableRandom(route.hashCode());
  }

  @Override
  public PingOutput ping(
      InetAddress host, int count, int payloadBytes, double intervalMillis, double waitMillis) {
    spend(count * SystemPing.wireBytes(payloadBytes));
    double rate = route.indexOf(host) >= narrowHop ? megabits : 10_000;
    double wireMillis = SystemPing.wireBytes(payloadBytes) * 8 / (rate * 1000);
    if (payloadBytes > maxPayloadBytes || wireMillis - 12 / rate > queueMillis) {
      spentMillis += count * intervalMillis + waitMillis;
      return PingOutput.parse("");
    }
    List<Double> times =
        random
            .doubles(count)
            .mapToObj(noise -> rttMillis + 2 * wireMillis + noise * jitterMillis)
            .toList();
    spentMillis += count * intervalMillis + times.get(0);
    return new PingOutput(
        times,
        Collections.min(times),
        times.stream().mapToDouble(time -> time).average().orElseThrow());
  }

  List<InetAddress> trace() {
    spend(80L * route.size());
    spentMillis += rttMillis;
    return route;
  }

  @Override
  public InetAddress local() {
    return Fixtures.LOCAL;
  }

  @Override
  public InetAddress remote() {
    return route.get(route.size() - 1);
  }

  @Override
  public Direction direction() {
    return Direction.SEND;
  }

  @Override
  public OptionalInt port() {
    return OptionalInt.empty();
  }

  @Override
  public Optional<Duration> rtt() {
    return Optional.of(Units.ofMillis(rttMillis));
  }

  @Override
  public long allowanceBytes() {
    return Long.MAX_VALUE;
  }

  @Override
  public void spend(long bytes) {
    spentBytes += bytes;
  }
}
