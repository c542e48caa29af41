package org.enablegrid.transfer.internal.stripe;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaneTest {
  private static final long MILLI = 1_000_000;

  private record Outcome(long lastDelayNanos, long placedBytes) {}

  private record Underway(long bytes, long beganNanos, long placedNanos) {}

  /** Keeps a lane full for ten seconds on a link with an endless queue. */
  private static Outcome run(long bytesPerSecond, long rttNanos) {
    Lane lane = new Lane(0);
    ArrayDeque<Underway> underway = new ArrayDeque<>();
    long linkFreeNanos = 0;
    long placedBytes = 0;
    long delayNanos = 0;
    for (long now = 0; now < 10_000 * MILLI; ) {
      while (lane.hasRoom()) {
        long bytes = lane.rangeBytes();
        linkFreeNanos = Math.max(now, linkFreeNanos) + bytes * 1000 * MILLI / bytesPerSecond;
        lane.began(bytes, now);
        underway.add(new Underway(bytes, now, linkFreeNanos + rttNanos));
      }
      Underway next = underway.remove();
      now = next.placedNanos;
      delayNanos = now - next.beganNanos;
      lane.placed(next.bytes, delayNanos, now);
      placedBytes += next.bytes;
    }
    return new Outcome(delayNanos, placedBytes);
  }

  @ParameterizedTest
  @CsvSource({"1250000, 20", "12500000, 50", "125000000, 180", "1250000000, 100"})
  void itFillsItsLinkAndQueuesLittle(long bytesPerSecond, long rttMillis) {
    Outcome outcome = run(bytesPerSecond, rttMillis * MILLI);

    assertThat(outcome.lastDelayNanos).isLessThan((2 * rttMillis + 800) * MILLI);
    assertThat(outcome.placedBytes).isGreaterThan(9 * bytesPerSecond);
  }

  @Test
  void silenceIsAStallOnlyIfAnotherLaneMoves() {
    Lane silent = new Lane(0);
    Lane other = new Lane(0);
    silent.began(1000, 0);
    other.began(1000, 0);
    assertThat(silent.isStalledBeside(other, 60_000 * MILLI)).isFalse();

    other.placed(1000, MILLI, MILLI);

    assertThat(silent.isStalledBeside(other, 1000 * MILLI)).isFalse();
    assertThat(silent.isStalledBeside(other, 60_000 * MILLI)).isTrue();
  }
}
