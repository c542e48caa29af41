package org.enablegrid.internal.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.enablegrid.model.Anomaly;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeriesTest {
  private final Series series = new Series(10, 0);

  private List<Series.Break> add(double... values) {
    return Arrays.stream(values)
        .mapToObj(value -> series.add(value, 0))
        .filter(Objects::nonNull)
        .toList();
  }

  @Test
  void isTheMeanOfTheLastTenLessTheTopAndBottomOne() {
    add(100, 100, 100, 95, 100, 100, 100, 104, 104, 104, 104, 100, 110);

    assertThat(series.estimate()).isEqualTo(102);
    assertThat(series.isSteady()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(doubles = {90, 10})
  void threeOddValuesDiscardWhatCameBefore(double shifted) {
    add(45, 44, 46, 45, 45, 44, 46);

    assertThat(add(shifted, shifted)).isEmpty();
    assertThat(series.isInDoubt()).isTrue();
    assertThat(add(shifted)).containsExactly(new Series.Break(Anomaly.Kind.SHIFT, 45, shifted));
    assertThat(series.estimate()).isEqualTo(shifted);
  }

  @Test
  void aLoneOutlierIsTemporaryAndHidesNoLaterShift() {
    assertThat(add(45, 45, 45, 900, 45))
        .containsExactly(new Series.Break(Anomaly.Kind.TEMPORARY, 45, 900));
    assertThat(series.estimate()).isEqualTo(45);

    add(60, 60, 60);
    assertThat(series.estimate()).isEqualTo(60);
  }

  @Test
  void equalValuesDoNotMakeNoiseLookLikeAShift() {
    assertThat(add(45, 45, 45, 45, 46, 47, 48)).isEmpty();
  }
}
