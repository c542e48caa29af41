package org.enablegrid.transfer.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClockOffsetTest {
  private final ClockOffset offset = new ClockOffset();

  @Test
  void theQuickestExchangeStandsUntilTheClocksMayHaveDrifted() {
    assertThat(offset.exchanged(0, 5_090_000, 180_000)).isTrue();
    assertThat(offset.exchanged(1_000_000, 6_250_000, 1_340_000)).isFalse();
    assertThat(offset.aheadMicros()).isEqualTo(5_000_000);
    assertThat(offset.errorMicros()).isEqualTo(90_000);

    long hourMicros = 3_600_000_000L;
    assertThat(offset.exchanged(hourMicros, hourMicros + 5_140_000, hourMicros + 200_000)).isTrue();
    assertThat(offset.aheadMicros()).isEqualTo(5_040_000);
  }

  @Test
  void offsetsAddUpAlongAChainOfHosts() {
    offset.exchanged(0, -2_000, 2_000);
    Event third =
        new Event(Kind.CLOCK, 7_000, "c").with(Field.OFFSET_US, 500).with(Field.ERROR_US, 40);

    Event ours = offset.removeFrom(third);

    assertThat(ours.atMicros()).isEqualTo(10_000);
    assertThat(ours.number(Field.OFFSET_US)).isEqualTo(-2_500);
    assertThat(ours.number(Field.ERROR_US)).isEqualTo(1_040);
  }
}
