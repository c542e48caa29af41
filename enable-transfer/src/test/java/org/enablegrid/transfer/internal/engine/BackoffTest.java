package org.enablegrid.transfer.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackoffTest {
  private static final long MILLISECOND = 1_000_000;
  private static final double NO_JITTER = 0.5;

  @Test
  void aSiteThatNeverAnsweredIsRetriedOnlyOnRequest() {
    assertThat(new Backoff(Optional.empty()).nextDelayNanos(0, NO_JITTER)).isEmpty();
    assertThat(new Backoff(Optional.of(Duration.ZERO)).nextDelayNanos(0, NO_JITTER)).isEmpty();
    assertThat(
            new Backoff(Optional.of(Duration.ofSeconds(Long.MAX_VALUE)))
                .nextDelayNanos(0, NO_JITTER))
        .isPresent();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, Long.MAX_VALUE - 1})
  void delaysDoubleToALimitUntilAMinuteIsUp(long startNanos) {
    Backoff backoff = new Backoff(Optional.empty());
    backoff.answered();
    List<Long> delaysMillis = new ArrayList<>();
    long nowNanos = startNanos;
    for (OptionalLong delay = backoff.nextDelayNanos(nowNanos, NO_JITTER);
        delay.isPresent();
        delay = backoff.nextDelayNanos(nowNanos, NO_JITTER)) {
      delaysMillis.add(delay.getAsLong() / MILLISECOND);
      nowNanos += delay.getAsLong();
    }

    assertThat(delaysMillis)
        .containsExactly(250L, 500L, 1000L, 2000L, 4000L, 8000L, 15_000L, 15_000L, 14_250L);
  }

  @Test
  void progressRenewsPatienceAndAMereAnswerDoesNot() {
    Backoff backoff = new Backoff(Optional.of(Duration.ofSeconds(1)));
    assertThat(backoff.nextDelayNanos(0, 0)).hasValue(187_500_000);

    backoff.answered();
    assertThat(backoff.nextDelayNanos(2000 * MILLISECOND, 1)).isEmpty();
    backoff.progressed();
    assertThat(backoff.nextDelayNanos(2000 * MILLISECOND, 1)).hasValue(312_500_000);
  }
}
