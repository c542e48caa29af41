package org.enablegrid.internal.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.enablegrid.testing.Fixtures.NOW;
import static org.enablegrid.testing.Fixtures.STOCK;

import java.util.List;
import org.enablegrid.internal.history.Estimate;
import org.enablegrid.internal.history.Estimate.Figure;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.model.Advice;
import org.enablegrid.model.AdviceOverride;
import org.enablegrid.model.Outlook;
import org.enablegrid.model.Source;
import org.enablegrid.model.Subnet;
import org.enablegrid.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviserTest {
  private static final PathKey PATH = Fixtures.path("198.51.100.1");
  private static final KernelLimits LEGACY =
      new KernelLimits(65_536, 65_536, 4 << 20, 4 << 20, "cubic", List.of("cubic", "bbr"), 8);

  private static Estimate estimate(
      double rttMillis,
      double megabits,
      double achievedMegabits,
      double lossRate,
      KernelLimits peer) {
    return new Estimate(
        Figure.of(rttMillis, NOW - 5000),
        Figure.of(megabits * 1e6, NOW),
        Figure.of(achievedMegabits * 1e6, NOW),
        Figure.of(lossRate, NOW),
        null,
        false,
        peer);
  }

  private static Advice advise(
      KernelLimits kernel, Estimate estimate, AdviceOverride... overrides) {
    return new Adviser(List.of(overrides), kernel)
        .advise(Question.about(PATH), estimate, Source.CACHE, "", NOW);
  }

  @Test
  void thePapersPathNeedsAMegabyte() {
    Advice advice = advise(LEGACY, estimate(180, 45, -1, -1, LEGACY));

    assertThat(advice.windowBytes()).hasValue(1_012_500);
    assertThat(advice.bufferBytes()).isGreaterThan(1_012_500);
    assertThat(advice.streams()).isEqualTo(1);
    assertThat(advice.age()).hasSeconds(5);
    assertThat(advice.reason()).startsWith("180 ms x 45 Mbit/s needs 1 MB");
  }

  @Test
  void leavesAutotuningOnWhereARequestWouldBeCapped() {
    Advice advice = advise(STOCK, estimate(150, 1000, -1, -1, STOCK));

    assertThat(advice.bufferBytes()).isZero();
    assertThat(advice.streams() * (2L << 20)).isGreaterThan(advice.windowBytes().orElseThrow());
  }

  @Test
  void addsStreamsForLossAsFarAsTheCpuAllows() {
    Advice advice = advise(LEGACY, estimate(40, 100, -1, 0.001, LEGACY));
    KernelLimits oneCore =
        new KernelLimits(65_536, 65_536, 4 << 20, 4 << 20, "cubic", List.of(), 1);

    assertThat(advice.streams()).isEqualTo(9);
    assertThat(advice.congestionControl()).hasValue("bbr");
    assertThat(advise(LEGACY, estimate(40, 100, -1, 0.05, oneCore)).streams()).isEqualTo(8);
  }

  @Test
  void neverPassesALowerBoundOffAsTheBottleneck() {
    Advice advice = advise(LEGACY, estimate(180, -1, 20, -1, LEGACY));

    assertThat(advice.bottleneckBitsPerSecond()).isEmpty();
    assertThat(advice.windowBytes()).isEmpty();
    assertThat(advice.reason()).contains("at least 20 Mbit/s");
    assertThat(advise(LEGACY, Estimate.NOTHING).source()).isEqualTo(Source.DEFAULT);
  }

  @Test
  void theBufferSizeSaturates() {
    assertThat(PlainAdvice.bufferSize(advise(STOCK, estimate(300, 400_000, -1, -1, STOCK))))
        .isEqualTo(Integer.MAX_VALUE);
  }

  @Test
  void theNarrowestOverrideWinsAndKeepsWhatItDoesNotFix() {
    Advice advice =
        advise(
            STOCK,
            estimate(100, 45, -1, -1, STOCK),
            AdviceOverride.of(Subnet.parse("198.51.100.0/24"))
                .withBottleneckBitsPerSecond(8_000_000)
                .withStreams(3),
            AdviceOverride.of(Subnet.parse("198.51.0.0/16")).withStreams(7));

    assertThat(advice.source()).isEqualTo(Source.OVERRIDE);
    assertThat(advice.windowBytes()).hasValue(100_000);
    assertThat(advice.streams()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "100, -1, 40, LIKELY",
    "100, -1, 80, NEEDS_RESERVATION",
    "100, 90, 80, LIKELY",
    "100, 20, 40, NEEDS_RESERVATION",
    "100, -1, 99, IMPOSSIBLE",
    "-1, 20, 40, UNKNOWN"
  })
  void judgesAWantedRate(double megabits, double achieved, long wanted, Outlook expected) {
    assertThat(RateOutlook.of(wanted * 1_000_000, estimate(50, megabits, achieved, -1, STOCK)))
        .isEqualTo(expected);
  }
}
