package org.enablegrid.transfer.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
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
        .containsExactly(
            250L, 500L, 1000L, 2000L, 4000L, 8000L, 8000L, 8000L, 8000L, 8000L, 8000L, 4250L);
  }

  @Test
  void aCallerWithItsOwnClockWaitsAsLongAndOnlyForAnOutage() {
    TransferRequest plain = TransferRequest.copy(Location.parse("a:f"), Location.parse("b:f"));
    TransferException outage = new TransferException(TransferException.Code.UNREACHABLE, "down");
    TransferException absent = new TransferException(TransferException.Code.NOT_FOUND, "absent");

    assertThat(Backoff.isWorthIt(outage, plain, true, 59_999 * MILLISECOND)).isTrue();
    assertThat(Backoff.isWorthIt(outage, plain, true, 60_000 * MILLISECOND)).isFalse();
    assertThat(Backoff.isWorthIt(absent, plain, true, 0)).isFalse();
    assertThat(Backoff.isWorthIt(outage, plain, false, 0)).isFalse();
    assertThat(Backoff.isWorthIt(outage, plain.withRetryFor(Duration.ofSeconds(1)), false, 0))
        .isTrue();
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
