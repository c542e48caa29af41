package org.enablegrid.transfer.internal.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CrowdTest {
  private static final long EPOCH_NANOS = 100_000_000;

  private final Crowd crowd = new Crowd();

  @Test
  void aTransferAboveTheMeanOfThoseLosingPacketsYieldsToIt() {
    assertThat(rateAfterLosingBeside(10)).isBetween(1e6, 1.5e6);
  }

  @Test
  void twoOthersAreNoCrowd() {
    assertThat(rateAfterLosingBeside(2)).isGreaterThan(5e6);
  }

  @Test
  void thoseThatStopLosingLeave() {
    for (int other = 0; other < 5; other++) {
      crowd.lost(other, 0, 1e6);
    }

    assertThat(crowd.lost("late", 1_000_000_000L, 7e6)).isEqualTo(2e6);
    assertThat(crowd.lost("late", 4_000_000_000L, 7e6)).isZero();
  }

  /** One transfer starts at 10 MB/s and others hold 1 MB/s, all losing 3%. */
  private double rateAfterLosingBeside(int others) {
    Pacer pacer = new Pacer(0, 1, true, crowd);
    double rate = 10e6;
    PathSample before = sample(0, 0);
    for (int epoch = 1; epoch <= 50; epoch++) {
      PathSample now = sample(epoch * EPOCH_NANOS, before.deliveredBytes() + (long) (rate / 10));
      for (int other = 0; other < others; other++) {
        crowd.lost(other, now.nowNanos(), 1e6);
      }
      pacer.epoch(new Interval(before, now), rate);
      rate = pacer.capBytesPerSecond() > 0 ? Math.min(10e6, pacer.capBytesPerSecond()) : 10e6;
      before = now;
    }
    return rate;
  }

  private static PathSample sample(long nanos, long bytes) {
    long lostBytes = bytes * 3 / 100;
    return new PathSample(
        nanos, 1, 1, bytes, 0, false, 0, bytes + lostBytes, lostBytes, 0, 0, 50_000, 50_000, 0, 0);
  }
}
