package org.enablegrid.internal.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.enablegrid.internal.util.Json;
import org.enablegrid.model.Measurement;
import org.enablegrid.spi.AggregationPolicy;
import org.enablegrid.testing.Fixtures;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** The client's cache, whose samples are also the rows of a server's history. */
class CacheFuzzTest {
  @TempDir static Path directory;

  static Stream<byte[]> seeds() {
    Measurement all =
        Fixtures.figures("hops", 180, 45)
            .throughputBitsPerSecond(1000)
            .lossRate(0.01)
            .streams(2)
            .route(List.of(Fixtures.LOCAL))
            .bottleneckRouter(Fixtures.LOCAL)
            .build();
    Map<String, Object> sample =
        SampleCodec.encode(
            Sample.at(Fixtures.NOW, Fixtures.path("192.0.2.7"), all, Fixtures.STOCK));
    return Stream.of(Json.write(Map.of("version", 1, "samples", List.of(sample, sample))));
  }

  @MethodSource("seeds")
  @FuzzTest
  void givesSamplesThatCanBeUsedAndKeptUnlessItIsNewer(byte[] input) throws IOException {
    CacheFile cache = new CacheFile(Files.write(directory.resolve("paths.json"), input));
    List<Sample> samples;
    try {
      samples = cache.read();
    } catch (IOException newer) {
      assertThat(newer).hasMessageContaining("upgrade");
      return;
    }
    PathTable table = new PathTable(AggregationPolicy.byBottleneck(), 3, 10);
    for (Sample sample : samples) {
      table.add(sample);
      Sample kept = SampleCodec.sample(Json.read(Json.write(SampleCodec.encode(sample))));
      assertThat(kept.path()).isEqualTo(sample.path());
    }
  }
}
