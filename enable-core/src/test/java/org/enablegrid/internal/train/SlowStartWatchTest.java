package org.enablegrid.internal.train;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SlowStartWatchTest {
  @Test
  void timesOneSecondAfterSlowStart() {
    long rttNanos = 200_000_000;
    SlowStartWatch watch = new SlowStartWatch(rttNanos, 0);
    long total = 0;
    int rounds = 0;
    for (long window = 14_480; !watch.isDone(); window = Math.min(2 * window, 25_000_000)) {
      total += window;
      watch.add(++rounds * rttNanos, total);
    }

    assertThat(watch.bitsPerSecond()).isEqualTo(1_000_000_000);
    assertThat(rounds * 0.2).as("seconds").isBetween(3.0, 4.0);
  }
}
