package org.enablegrid.internal.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.enablegrid.testing.Fixtures.NOW;
import static org.enablegrid.testing.Fixtures.path;
import static org.enablegrid.testing.Fixtures.sample;

import java.net.InetAddress;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.Subnet;
import org.enablegrid.spi.AggregationPolicy;
import org.enablegrid.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AggregationTest {
  private PathTable table = tableWith(AggregationPolicy.bySubnet(24, 64));

  private static PathTable tableWith(AggregationPolicy policy) {
    return new PathTable(policy, 10, 100);
  }

  private double megabits(String host) {
    return table.estimate(path(host)).bottleneck().value() / 1e6;
  }

  private String aggregate(String host) {
    return table.estimate(path(host)).aggregate();
  }

  private void locate(String host, String router, double megabits) {
    InetAddress hop = Addresses.parse(router);
    table.add(
        Sample.at(
            NOW,
            path(host),
            Fixtures.figures("hops", 0, megabits).route(List.of(hop)).bottleneckRouter(hop).build(),
            null));
  }

  private void trace(String host, String... hops) {
    table.add(
        Sample.at(
            NOW,
            path(host),
            Measurement.builder("traceroute")
                .route(Stream.of(hops).map(Addresses::parse).toList())
                .build(),
            null));
  }

  @Test
  void byDefaultEachPairAndDirectionStandsAlone() {
    table = tableWith(AggregationPolicy.perPair());
    table.add(sample("198.51.100.1", 50, 45));

    assertThat(table.estimate(path("198.51.100.2")).isEmpty()).isTrue();
    Estimate back = table.estimate(path("198.51.100.1").reversed());
    assertThat(back.bottleneck().isKnown()).isFalse();
    assertThat(back.rtt().value()).isEqualTo(50);
  }

  @ParameterizedTest
  @CsvSource({
    "198.51.100.1, 198.51.100.2, 198.51.101.1",
    "2001:db8::1, 2001:db8::2:2, 2001:db8:0:1::1"
  })
  void aSubnetSharesItsBottleneckButNotItsRtt(String measured, String neighbour, String stranger) {
    table.add(sample(measured, 50, 45));
    assertThat(table.estimate(path(neighbour)).rtt().isKnown()).isFalse();
    table.add(sample(neighbour, 70, 0));

    assertThat(megabits(neighbour)).isEqualTo(45);
    assertThat(table.estimate(path(neighbour)).borrowed()).isTrue();
    assertThat(table.estimate(path(neighbour)).rtt().value()).isEqualTo(70);
    assertThat(table.estimate(path(stranger)).isEmpty()).isTrue();
    assertThat(table.estimate(path(neighbour).reversed()).bottleneck().isKnown()).isFalse();
  }

  @Test
  void theLongestRoutedPrefixWins() {
    table =
        tableWith(
            AggregationPolicy.byPrefixes(
                List.of(Subnet.parse("198.51.0.0/16"), Subnet.parse("198.51.100.0/25"))));
    table.add(sample("198.51.7.1", 50, 45));

    assertThat(aggregate("198.51.100.200")).isEqualTo("198.51.0.0/16");
    assertThat(aggregate("198.51.100.1")).isNull();
  }

  @Test
  void thePapersTable5() {
    table = tableWith(AggregationPolicy.byBottleneck());
    locate("129.237.116.6", "164.113.232.202", 45);
    locate("129.237.127.152", "164.113.232.202", 45);
    locate("131.243.2.12", "131.243.128.100", 100);
    locate("131.243.2.91", "131.243.128.100", 100);
    locate("192.195.6.68", "144.232.0.171", 45);

    assertThat(table.fellows(path("129.237.116.6"))).containsExactly(path("129.237.127.152"));
    assertThat(table.fellows(path("131.243.2.12"))).containsExactly(path("131.243.2.91"));
    assertThat(table.fellows(path("192.195.6.68"))).isEmpty();

    table.add(sample("129.237.116.6", 0, 48));
    assertThat(megabits("129.237.127.152")).isEqualTo(46);
    assertThat(megabits("192.195.6.68")).isEqualTo(45);
  }

  @Test
  void aRouteAloneSufficesOnlyAcrossASlowBottleneck() {
    table = tableWith(AggregationPolicy.bySlowBottleneck(1_544_000));
    locate("198.51.100.1", "203.0.113.1", 1.5);
    locate("198.51.100.2", "203.0.113.2", 45);
    trace("198.51.100.3", "203.0.113.2", "203.0.113.1");
    trace("198.51.100.4", "203.0.113.2");

    assertThat(aggregate("198.51.100.3")).isEqualTo("via 203.0.113.1");
    assertThat(aggregate("198.51.100.4")).isNull();

    trace("198.51.100.1", "203.0.113.9");
    assertThat(aggregate("198.51.100.1")).as("after its route changed").isNull();
  }

  @Test
  void aMemberOnDialUpLeavesWithoutSwayingTheRest() {
    table.add(sample("198.51.100.1", 50, 100));
    for (int i = 0; i < 5; i++) {
      table.add(sample("198.51.100.2", 200, 0.056));
    }

    assertThat(aggregate("198.51.100.2")).isNull();
    assertThat(megabits("198.51.100.2")).isEqualTo(0.056);
    assertThat(megabits("198.51.100.3")).isEqualTo(100);
  }

  @Test
  void followsItsLinkWithinThreeMeasurements() {
    IntStream.rangeClosed(1, 9).forEach(host -> table.add(sample("198.51.100." + host, 50, 100)));
    IntStream.rangeClosed(1, 3).forEach(host -> table.add(sample("198.51.100." + host, 50, 10)));

    assertThat(megabits("198.51.100.9")).isEqualTo(10);
    assertThat(aggregate("198.51.100.1")).isEqualTo("198.51.100.0/24");
  }

  @Test
  void regroupsWhenThePolicyChanges() {
    table = tableWith(AggregationPolicy.perPair());
    table.add(sample("198.51.100.1", 50, 45));

    table.setPolicy(AggregationPolicy.bySubnet(24, 64));
    assertThat(megabits("198.51.100.2")).isEqualTo(45);
    table.setPolicy(AggregationPolicy.perPair());
    assertThat(aggregate("198.51.100.2")).isNull();
  }

  @Test
  void isBoundedAndForgets() {
    IntStream.range(0, 250).forEach(host -> table.add(sample("198.51.100." + host, 50, 45)));
    assertThat(table.keys()).hasSize(100).contains(path("198.51.100.249"));

    table.forgetBefore(NOW + 1);
    assertThat(table.estimate(path("198.51.100.249")).isEmpty()).isTrue();
  }
}
