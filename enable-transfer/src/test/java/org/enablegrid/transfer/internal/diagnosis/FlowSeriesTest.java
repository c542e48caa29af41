package org.enablegrid.transfer.internal.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class FlowSeriesTest {
  /** 2 s at a round trip of 50 ms, sampled every 20 ms. The arguments are by sample. */
  private static Flow flow(
      IntUnaryOperator delivered, IntUnaryOperator lost, IntUnaryOperator queue) {
    FlowSeries series = new FlowSeries();
    for (int i = 0; i <= 100; i++) {
      series.add(
          new FlowSeries.Sample(
              i * 20_000L,
              1,
              0,
              i > 0 && lost.applyAsInt(i) > lost.applyAsInt(i - 1),
              delivered.applyAsInt(i),
              lost.applyAsInt(i),
              i * 5000L,
              0,
              50_000 + queue.applyAsInt(i),
              50_000,
              1 << 20,
              1 << 19));
    }
    return series.sum(Flow.Handshake.UNKNOWN);
  }

  @Test
  void slowStartDoesNotCount() {
    Flow flow = flow(i -> Math.max(0, i - 40) * 200_000, i -> 0, i -> 0);

    assertThat(flow.bytesPerSecond()).isEqualTo(10_000_000);
    assertThat(flow.rising()).isFalse();
    assertThat(flow.waits().receiveWindow()).isEqualTo(0.25);
    assertThat(flow(i -> i * i * 1000, i -> 0, i -> 0).rising()).isTrue();
  }

  @Test
  void aRepairThatEndsInALeapIsNoPeak() {
    Flow flow =
        flow(
            i -> i <= 20 || i > 60 ? i * 200_000 : 4_000_000,
            i -> (Math.max(19, Math.min(60, i)) - 19) * 1448,
            i -> 0);

    assertThat(flow.peakBytesPerSecond()).isEqualTo(10_000_000);
  }

  @Test
  void lossesOfOneRoundTripAreOneEpisode() {
    Flow flow = flow(i -> i * 200_000, i -> (i >= 10 ? 1 : 0) + (i >= 11 ? 1 : 0) + i / 80, i -> 0);

    assertThat(List.of(flow.losses().episodes(), flow.losses().steadyEpisodes()))
        .containsExactly(2, 1);
    assertThat(flow.lostWithoutQueue()).isTrue();
  }

  @Test
  void aFullQueueExplainsALoss() {
    Flow flow = flow(i -> i, i -> i / 80, i -> i < 80 ? Math.min(i, 60) * 500 : 0);

    assertThat(flow.lostWithoutQueue()).isFalse();
    assertThat(flow.delay().deepestQueueMicros()).isEqualTo(30_000);
  }

  @Test
  void aPauseIsNoQueueAndTheLossesOfItsBurstAreNotSteady() {
    Flow flow =
        flow(
            i -> i * 200_000,
            i -> (i >= 61 ? 1 : 0) + (i >= 68 ? 1 : 0) + i / 90,
            i -> 900 + (i < 60 ? 0 : 80_000 >> Math.min(i - 60, 30)));

    assertThat(flow.delay().deepestQueueMicros()).isLessThan(1000);
    assertThat(List.of(flow.losses().episodes(), flow.losses().steadyEpisodes()))
        .containsExactly(3, 1);
  }

  @Test
  void theLeapAfterAPauseIsNoPeak() {
    Flow flow = flow(i -> (i > 60 && i < 66 ? 60 : i) * 200_000, i -> 0, i -> 0);

    assertThat(flow.peakBytesPerSecond()).isEqualTo(10_000_000);
  }
}
