package org.enablegrid.transfer.internal.remote.gridftp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class HeadwayTest {
  private final Headway headway = new Headway(0, 0);

  private static long nanos(long seconds) {
    return TimeUnit.SECONDS.toNanos(seconds);
  }

  private static Reply marker(int stripe, long bytes) {
    return new Reply(
        112,
        List.of("Perf Marker", " Stripe Index: " + stripe, " Stripe Bytes Transferred: " + bytes));
  }

  @Test
  void markersThatCountNoMoreAreNoSignOfLife() {
    headway.heard(marker(0, 500), 0, nanos(5));
    headway.heard(marker(0, 500), 0, nanos(120));

    assertThat(headway.hasStalled(nanos(125))).isFalse();
    assertThat(headway.hasStalled(nanos(126))).isTrue();
  }

  @Test
  void anyStripeOrRestartMarkerThatGainsIsOne() {
    headway.heard(marker(0, 500), 0, nanos(5));
    headway.heard(marker(1, 100), 0, nanos(100));
    assertThat(headway.hasStalled(nanos(200))).isFalse();

    headway.heard(new Reply(RangeSet.MARKER, List.of("Range Marker 0-600")), 600, nanos(200));
    assertThat(headway.hasStalled(nanos(300))).isFalse();
  }
}
