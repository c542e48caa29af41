package org.enablegrid.transfer.internal.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The controller against a seeded simulator, in simulated time. */
class ControllerTest {
  @Test
  void aCleanPathThatOneStreamCanFillEndsWithOne() {
    SimulatedPath path = new SimulatedPath(1, 60, 45);
    path.run(5);

    assertThat(path.run(10)).isGreaterThan(0.97);
    assertThat(path.decision().streams()).isOne();
    assertThat(path.decision().limit()).isEqualTo(Limit.LINK);
    assertThat(path.decision().congestion()).isEqualTo("bbr");
    assertThat(path.controller().bottleneckBytesPerSecond() / path.linkRate).isBetween(0.97, 1.03);
  }

  @Test
  void randomPathsAreFilled() {
    Random draw = new Random(2001);
    for (int seed = 0; seed < 40; seed++) {
      SimulatedPath path =
          new SimulatedPath(
              seed, 10 + 290 * draw.nextDouble(), 10 * Math.pow(100, draw.nextDouble()));
      path.queueSeconds = 0.002 * Math.pow(50, draw.nextDouble());
      path.randomLoss = draw.nextBoolean() ? 0 : 0.001 * draw.nextDouble();
      path.run(5);

      assertThat(path.run(15)).as("seed %d", seed).isGreaterThan(0.9);
    }
  }

  @Test
  void aShallowQueueIsPacedInto() {
    SimulatedPath path = new SimulatedPath(2, 60, 1000);
    path.queueSeconds = 0.002;

    assertThat(path.run(17)).isGreaterThan(0.9);
    assertThat(path.retransmittedShare()).isLessThan(0.03);
  }

  @Test
  void smallWindowsGetMoreStreams() {
    SimulatedPath path = new SimulatedPath(3, 80, 1000);
    path.streamWindowBytes = 212_992;
    path.run(5);

    assertThat(path.run(5)).isGreaterThan(0.9);
    assertThat(path.decision().streams()).isGreaterThanOrEqualTo(47);
  }

  @Test
  void theStreamsStayWithinTheirShareAndTheWindowIsNamed() {
    SimulatedPath path = new SimulatedPath(4, 80, 1000);
    path.streamWindowBytes = 212_992;
    path.allowedStreams = 6;
    path.run(5);

    assertThat(path.decision().streams()).isEqualTo(6);
    assertThat(path.decision().limit()).isEqualTo(Limit.WINDOW);
    assertThat(path.controller().bottleneckBytesPerSecond()).isZero();
  }

  @Test
  void lossBasedStreamsUnderRandomLossAreMultiplied() {
    SimulatedPath path = new SimulatedPath(5, 100, 1000);
    path.congestionControls = List.of("cubic");
    path.randomLoss = 0.001;
    path.run(20);

    assertThat(path.decision().limit()).isEqualTo(Limit.LOSS);
    assertThat(path.decision().streams()).isEqualTo(64);
  }

  @Test
  void aLinkThatChangesIsFollowedBothWays() {
    SimulatedPath path = new SimulatedPath(6, 100, 100);
    path.run(8);

    path.linkRate *= 8;
    path.run(4);
    assertThat(path.run(1)).isGreaterThan(0.8);

    path.linkRate /= 8;
    path.run(8);
    assertThat(path.decision().pacingBytesPerSecond() / path.linkRate).isBetween(0.9, 1.3);
    assertThat(path.decision().streams()).isLessThanOrEqualTo(16);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 10})
  void wrongAdviceCostsLittle(double factor) {
    SimulatedPath advised = new SimulatedPath(7, 150, 1000);
    advised.knownBytesPerSecond = (long) (advised.linkRate * factor);

    assertThat(advised.run(17)).isGreaterThan(0.9 * new SimulatedPath(7, 150, 1000).run(17));
  }

  @Test
  void rightAdviceStartsFaster() {
    SimulatedPath advised = new SimulatedPath(8, 150, 1000);
    advised.knownBytesPerSecond = (long) advised.linkRate;

    assertThat(advised.run(2)).isGreaterThan(new SimulatedPath(8, 150, 1000).run(2));
  }

  @ParameterizedTest
  @EnumSource(names = {"SOURCE", "SINK", "CPU"})
  void aSlowEndIsNamedGetsFewStreamsAndIsNotTakenForTheLink(Limit limit) {
    SimulatedPath path = new SimulatedPath(9, 80, 1000);
    path.sourceRate = limit == Limit.SINK ? path.sourceRate : 10e6;
    path.sinkRate = limit == Limit.SINK ? 10e6 : path.sinkRate;
    path.hostBusy = limit == Limit.CPU ? 1 : 0;
    path.run(6);

    assertThat(path.decision().limit()).isEqualTo(limit);
    assertThat(path.decision().streams()).isOne();
    assertThat(path.controller().bottleneckBytesPerSecond()).isZero();
  }

  @Test
  void withoutTcpInfoThroughputAloneFindsTheStreams() {
    SimulatedPath path = new SimulatedPath(10, 40, 400);
    path.congestionControls = List.of();
    path.streamWindowBytes = 65_536;
    path.run(15);

    assertThat(path.run(15)).isGreaterThan(0.8);
    assertThat(path.decision().pacingBytesPerSecond()).isZero();
  }

  @Test
  void aStreamThatCannotUseItsShareLeavesItToTheOthers() {
    assertThat(FairShare.of(100, new long[] {90, 10, 80})).isEqualTo(45);
    assertThat(FairShare.of(100, new long[] {500, 500})).isEqualTo(50);
    assertThat(FairShare.of(100, new long[] {})).isEqualTo(100);
  }

  @Test
  void aReaderThatAsksForLittleKeepsItsStreamsAndShowsNoBottleneck() {
    SimulatedPath path = new SimulatedPath(11, 100, 1000);
    path.onDemand = true;
    path.sourceRate = 640_000;
    path.run(10);

    assertThat(path.decision().streams()).isEqualTo(FirstStreams.forPath(100_000, 0, 0));
    assertThat(path.controller().bottleneckBytesPerSecond()).isZero();
    path.sourceRate = Double.MAX_VALUE;
    assertThat(path.run(2)).isGreaterThan(0.5);
  }

  @Test
  void fixedStreamsYieldOnlyWhileOthersCompete() {
    SimulatedPath path = new SimulatedPath(12, 50, 100);
    path.fixedStreams = 100;
    path.run(1);
    assertThat(path.decision().streams()).isEqualTo(100);
    path.allowedStreams = 8;
    path.run(1);
    assertThat(path.decision().streams()).isEqualTo(8);
    path.allowedStreams = 64;
    path.run(1);
    assertThat(path.decision().streams()).isEqualTo(100);
  }

  @Test
  void aDoublingThatGainsNothingIsUndone() {
    PathSample now = sample(0, 0, 0, 0);
    StreamCount count = new StreamCount(8, false);
    assertThat(count.grow(now, 1e6)).isTrue();
    assertThat(count.streams()).isEqualTo(16);
    IntStream.range(0, 10).forEach(epoch -> count.settle(now, 1e6, true));
    assertThat(count.streams()).isEqualTo(8);
    assertThat(count.grow(now, 1e6)).isFalse();
  }

  @Test
  void lostFirstFlightsDoNotEndTheRamp() {
    Pacer pacer = new Pacer(0, 24, true, new Crowd());
    PathSample early = sample(100, 200_000, 500_000, 150_000);
    pacer.glance(new Interval(sample(0, 0, 0, 0), early));
    assertThat(pacer.isRamping()).isTrue();
    pacer.glance(new Interval(early, sample(200, 700_000, 1_500_000, 600_000)));
    assertThat(pacer.capBytesPerSecond()).isEqualTo(5_000_000);
  }

  private static PathSample sample(long millis, long delivered, long sent, long retransmitted) {
    return new PathSample(
        millis * 1_000_000,
        8,
        64,
        delivered,
        0,
        false,
        0,
        sent,
        retransmitted,
        0,
        0,
        100_000,
        100_000,
        0,
        0);
  }

  @Test
  void firstFlightsAreSpacedAtTheKnownRateAndWithinARoundTrip() {
    assertThat(FirstStreams.gapNanos(180_000, 7_240_000, 48)).isEqualTo(2_000_000);
    assertThat(FirstStreams.gapNanos(10_000, 100_000, 2)).isEqualTo(5_000_000);
    assertThat(FirstStreams.gapNanos(200, 0, 2)).isZero();
  }

  @Test
  void aLongerRouteStopsPassingForAQueue() {
    RttFloor floor = new RttFloor();
    floor.add(0, 51_000, 50_000);
    for (int second = 1; second <= 40; second++) {
      floor.add(second * 1_000_000_000L, 90_000, 50_000);
      if (second <= 15) {
        assertThat(floor.micros()).isEqualTo(50_000);
      }
    }
    assertThat(floor.micros()).isEqualTo(90_000);
  }
}
