package org.enablegrid.transfer.internal.remote.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DeadPathTest {
  private static final long SECOND = 1_000_000_000;

  private final DeadPath path = new DeadPath(0);

  @Test
  void aMinuteWithoutAnAcknowledgementIsDeath() {
    assertThat(path.isShownBy(10, 500, 50 * SECOND)).isFalse();
    assertThat(path.isShownBy(10, 500, 109 * SECOND)).isFalse();
    assertThat(path.isShownBy(10, 500, 111 * SECOND)).isTrue();
  }

  @Test
  void aServerThatIsMerelyBusyHasNothingInFlight() {
    assertThat(path.isShownBy(0, 500, SECOND)).isFalse();
    assertThat(path.isShownBy(0, 500, 600 * SECOND)).isFalse();
    assertThat(path.isShownBy(10, 500, 601 * SECOND)).isFalse();
  }
}
