package org.enablegrid.internal.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.model.Measurement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProbesTest {
  private static final List<InetAddress> ROUTE =
      IntStream.rangeClosed(1, 9).mapToObj(hop -> Addresses.parse("198.51.100." + hop)).toList();

  private static Measurement bottleneck(SimulatedPath path) throws Exception {
    return new BottleneckProbe(target -> path).run(path);
  }

  @ParameterizedTest
  @CsvSource({"2, 50", "10, 50", "20, 1", "45, 2", "100, 2", "622, 2", "1000, 2"})
  void largePingsFindTheBottleneck(double megabits, double queueMillis) throws Exception {
    SimulatedPath path = new SimulatedPath(ROUTE, 3, 300, megabits);
    path.queueMillis = queueMillis;

    assertThat(bottleneck(path).bottleneckBitsPerSecond().orElseThrow() / 1e6)
        .isCloseTo(megabits, withinPercentage(8));
    assertThat(path.spentMillis).isLessThan(6 * 300);
  }

  @ParameterizedTest
  @CsvSource({
    "45, 0.05, 0, does not answer",
    "45, 0.05, 1472, drops fragmented",
    "10000, 0.05, 65507, too fast",
    "1000, 0.05, 3000, too fast"
  })
  void saysWhatPingsCannotShow(
      double megabits, double jitterMillis, int maxPayloadBytes, String why) throws Exception {
    SimulatedPath path = new SimulatedPath(ROUTE, 3, 50, megabits);
    path.jitterMillis = jitterMillis;
    path.maxPayloadBytes = maxPayloadBytes;
    Measurement result = bottleneck(path);

    assertThat(result.bottleneckBitsPerSecond()).isEmpty();
    assertThat(result.note()).contains(why);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 4, 7, 8})
  void findsTheRouterBeyondTheNarrowestLink(int hop) throws Exception {
    SimulatedPath path = new SimulatedPath(ROUTE, hop, 50, 45);

    assertThat(new HopsProbe(target -> path, target -> ROUTE).run(path).bottleneckRouter())
        .hasValue(ROUTE.get(hop));
  }

  @Test
  void pingDiscardsTheFirstReplyAndDuplicates() throws Exception {
    PingOutput output =
        PingOutput.parse(
            """
            24 bytes from 198.51.100.9: icmp_seq=1 ttl=63 time=0.9 ms
            24 bytes from 198.51.100.9: icmp_seq=2 ttl=63 time=181 ms
            24 bytes from 198.51.100.9: icmp_seq=2 ttl=63 time=1.05 ms (DUP!)
            From 198.51.100.1 icmp_seq=3 Destination Host Unreachable
            24 bytes from 198.51.100.9: icmp_seq=4 ttl=63 time=180 ms
            5 packets transmitted, 3 received, +1 duplicates, +1 errors, 33.3333% packet loss
            rtt min/avg/max/mdev = 0.901/120.633/181.002/8.001 ms, pipe 3
            """);
    Pinger pinger = (host, count, payload, interval, wait) -> output;

    assertThat(output.minMillis()).isEqualTo(0.901);
    assertThat(new PingProbe(target -> pinger).run(new SimulatedPath(ROUTE, 0, 1, 1)).rtt())
        .hasValue(Duration.ofMillis(180));
  }

  @Test
  void readsTracerouteAndTracepath() {
    String traceroute =
        """
        traceroute to 198.51.100.3 (198.51.100.3), 30 hops max, 60 byte packets
         1  198.51.100.1  0.361 ms
         2  *
         3  * 198.51.100.2  10.1 ms 198.51.100.7  10.2 ms
        10  198.51.100.3  30.259 ms !X
        """;
    String tracepath =
        """
         1?: [LOCALHOST]                      pmtu 1500
         1:  198.51.100.1                      0.715ms
         1:  198.51.100.1                      0.660ms
         2:  no reply
         3:  198.51.100.2                     10.660ms asymm  4
         4:  198.51.100.3                     30.903ms reached
             Resume: pmtu 1500 hops 2 back 2
        """;

    assertThat(TracerouteProbe.parse(traceroute)).isEqualTo(ROUTE.subList(0, 3));
    assertThat(TracerouteProbe.parse(tracepath)).isEqualTo(ROUTE.subList(0, 3));
  }

  @Test
  void believesIperf3sReportAndNotItsExitStatus() throws IOException {
    assertThat(Iperf3Probe.parse("{\"end\":{\"sum_received\":{\"bits_per_second\":43000000}}}"))
        .isEqualTo(43_000_000);
    assertThatThrownBy(() -> Iperf3Probe.parse("{\"end\":{},\"error\":\"unable to connect\"}"))
        .hasMessage("iperf3: unable to connect");
  }

  @Test
  void manyHostsBehindFewBottlenecksStayFreshCheaply() throws Exception {
    ScaleSimulation.Outcome outcome = new ScaleSimulation(500, 10).run(1, 3);

    assertThat(outcome.aggregates()).isEqualTo(10);
    assertThat(outcome.oldestRttHours()).isLessThan(4);
    assertThat(outcome.oldestBottleneckHours()).isLessThan(4);
    assertThat(outcome.peakKilobits()).isLessThan(130 / 20.0);
  }
}
