package org.enablegrid.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.enablegrid.transfer.testing.Trees;
import org.enablegrid.transfer.testing.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holes are neither sent nor written. */
class SparseTest extends SiteTest {
  private static final long SIZE_BYTES = 64 << 20;

  @ParameterizedTest
  @EnumSource
  void aSparseFileStaysSparse(Way way) throws Exception {
    Path source = withHoles(way.from(site).resolve("f"));
    assumeTrue(allocatedBytes(source) < SIZE_BYTES / 2, "this file system keeps no holes");

    run(way.copy(site, "f", "f")).orThrow();

    Path copy = way.to(site).resolve("f");
    assertThat(Files.mismatch(source, copy)).isEqualTo(-1);
    assertThat(allocatedBytes(copy)).isLessThan(SIZE_BYTES / 64);
  }

  @Test
  void aHoleOverwritesWhatAnEarlierTransferLeftThere() throws Exception {
    Path source = withHoles(Way.DOWN.from(site).resolve("f"));
    Trees.write(Way.DOWN.to(site).resolve(".f.egrid-part"), 3_000_000);

    run(Way.DOWN.copy(site, "f", "f")).orThrow();

    assertThat(Files.mismatch(source, Way.DOWN.to(site).resolve("f"))).isEqualTo(-1);
  }

  private static Path withHoles(Path path) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.setLength(SIZE_BYTES);
      for (long offset : new long[] {0, 4095, 1_000_001, SIZE_BYTES / 2}) {
        file.seek(offset);
        file.writeBytes("data");
      }
    }
    return path;
  }

  private static long allocatedBytes(Path file) throws IOException {
    Process du = new ProcessBuilder("du", "-k", file.toString()).start();
    return 1024
        * Long.parseLong(new String(du.getInputStream().readAllBytes(), UTF_8).split("\t")[0]);
  }
}
