package org.enablegrid.transfer.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import org.enablegrid.transfer.model.FilePath;
import org.junit.jupiter.api.Test;

class TracerTest {
  private final Map<Kind, Long> counts = new EnumMap<>(Kind.class);
  private long nowMicros;
  private long omitted;
  private final Tracer tracer =
      new Tracer(
          "host",
          () -> nowMicros,
          event -> {
            counts.merge(event.kind(), 1L, Long::sum);
            omitted += event.number(Field.REQUESTS);
          });

  @Test
  void aDayAddsFewTimesTheSamplesOfTwoMinutes() {
    Cadence cadence = tracer.newCadence();
    long samples = 0;
    for (; nowMicros < Duration.ofDays(1).toSeconds() * 1_000_000; nowMicros += 25_000) {
      samples += cadence.isDue(nowMicros) ? 1 : 0;
      tracer.begin(Kind.ASKED, FilePath.ROOT, 0, 1);
      if (nowMicros == 119_975_000) {
        assertThat(samples).isEqualTo(1200);
      }
    }
    assertThat(samples).isBetween(6_000L, 7_200L);
    assertThat(counts.get(Kind.ASKED)).isBetween(25_000L, 36_000L);
  }

  @Test
  void requestsPastTheBoundAreCounted() {
    for (int i = 0; i < 25_000; i++) {
      tracer.request(FilePath.ROOT, i, 1);
    }
    tracer.recordOmissions();

    assertThat(counts.get(Kind.REQUEST)).isEqualTo(10_000);
    assertThat(omitted).isEqualTo(15_000);
  }
}
