package org.enablegrid.transfer.internal.remote.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamSearchTest {
  @ParameterizedTest
  @CsvSource({"4, 1, 4", "4, 30, 32", "4, 1000, 64"})
  void settlesWhereMoreStreamsGainNothing(int first, int streamsToFillTheLink, int settled) {
    StreamSearch search = new StreamSearch(first);

    for (int epoch = 0; epoch < 11; epoch++) {
      search.sample(Math.min(search.streams(), streamsToFillTheLink), true);
    }

    assertThat(search.streams()).isEqualTo(settled);
  }
}
