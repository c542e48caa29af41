package org.enablegrid.internal.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class TrainGaugeTest {
  private static final double RTT_MILLIS = 80;

  private final List<Integer> lengths = new ArrayList<>();

  private static double linkMillis(int segments, double megabits) {
    return segments * 12 / megabits;
  }

  /** Runs seven trains in slow start, given each length's delay beyond the RTT. */
  private double megabits(int windowSegments, IntToDoubleFunction excessMillis) {
    TrainGauge gauge = new TrainGauge(1448);
    int congestionWindow = 10;
    int segments;
    while (lengths.size() < 7
        && (segments = gauge.next(Math.min(congestionWindow, windowSegments))) > 0) {
      lengths.add(segments);
      gauge.add(RTT_MILLIS + excessMillis.applyAsDouble(segments), RTT_MILLIS);
      congestionWindow = Math.max(congestionWindow, 2 * segments);
    }
    return gauge.bitsPerSecond() / 1e6;
  }

  @Test
  void findsAnyRateThroughNoiseWithoutOverflowingAShallowQueue() {
    Random random = new Random(1);
    for (int path = 0; path < 500; path++) {
      double rate = 2 * Math.pow(500, random.nextDouble());
      lengths.clear();

      assertThat(
              megabits(10_000, segments -> linkMillis(segments, rate) + 0.15 * random.nextDouble()))
          .isCloseTo(rate, withinPercentage(15));
      if (rate >= 45) {
        assertThat(linkMillis(Collections.max(lengths) - 2, rate)).isLessThan(2);
      }
    }
  }

  @Test
  void ignoresALateTrain() {
    assertThat(
            megabits(10_000, segments -> linkMillis(segments, 200) + (lengths.size() == 4 ? 5 : 0)))
        .isCloseTo(200, withinPercentage(2));
  }

  @Test
  void makesDoWithAWindowOf64KiB() {
    assertThat(megabits(44, segments -> linkMillis(segments, 1000)))
        .isCloseTo(1000, withinPercentage(2));
  }

  @Test
  void doesNotMistakeAStandingQueueOrPacingForASlowLink() {
    assertThat(megabits(10_000, segments -> linkMillis(segments, 1000) + 20)).isZero();
  }
}
