package org.enablegrid.transfer.internal.relay;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.enablegrid.transfer.internal.engine.Totals;
import org.enablegrid.transfer.model.Progress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaceTest {
  @ParameterizedTest
  @CsvSource({"100, 100, false", "100, 70, false", "100, 20, true"})
  void aSiteLagsOnlyIfItIsFarSlowerThanItsFeeder(long feederRate, long rate, boolean lags) {
    Pace feeder = new Pace();
    Pace site = new Pace();
    for (int second = 1; second <= 8; second++) {
      feeder.sample(moved(second * feederRate), Long.MAX_VALUE);
      site.sample(moved(second * rate), feeder.doneBytes());
    }

    assertThat(site.lagsBehind(feeder)).isEqualTo(lags);
    assertThat(site.isStalled()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"500, false", "501, true"})
  void aSiteIsStalledOnlyIfThereIsSomethingToFetch(long availableBytes, boolean stalled) {
    Pace site = new Pace();
    for (int second = 0; second < 8; second++) {
      site.sample(moved(500), availableBytes);
    }

    assertThat(site.isStalled()).isEqualTo(stalled);
  }

  private static Progress moved(long bytes) {
    return new Totals(true, 1, 0, 0, 0, 0, 0, 1000, bytes, bytes, 0, Duration.ZERO);
  }
}
