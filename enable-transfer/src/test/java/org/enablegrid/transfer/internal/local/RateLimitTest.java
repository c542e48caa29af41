package org.enablegrid.transfer.internal.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RateLimitTest {
  private static final long SECOND = 1_000_000_000;

  @Test
  void lateTimersNeitherSlowItNorLetItExceedTheRate() {
    SplittableRandom random = new SplittableRandom(1);
    RateLimit limit = new RateLimit(1_000_000);
    long sentBytes = 0;
    for (long now = -5 * SECOND; now < 5 * SECOND; ) {
      int bytes = limit.largestBlockBytes(random.nextInt(10_000, 200_000));
      limit.spend(bytes, now);
      sentBytes += bytes;
      now += Math.max(0, limit.waitNanos(now)) + random.nextLong(SECOND / 200);
    }

    assertThat(sentBytes).isBetween(9_990_000L, 10_050_000L);
  }

  @Test
  void anIdleHourEarnsNoBurst() {
    RateLimit limit = new RateLimit(1_000_000);
    limit.spend(1, 0);

    limit.spend(50_000, 3600 * SECOND);

    assertThat(limit.waitNanos(3600 * SECOND)).isEqualTo(30_000_000);
  }

  @Test
  void zeroIsNoLimit() {
    RateLimit limit = new RateLimit(0);
    limit.spend(1L << 40, 0);

    assertThat(limit.waitNanos(0)).isZero();
    assertThat(limit.largestBlockBytes(1 << 20)).isEqualTo(1 << 20);
  }
}
