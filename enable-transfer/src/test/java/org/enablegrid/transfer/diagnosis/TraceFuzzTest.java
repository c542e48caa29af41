package org.enablegrid.transfer.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.enablegrid.transfer.internal.trace.RecordedRequests;
import org.enablegrid.transfer.model.TraceSummary;
import org.enablegrid.transfer.model.TransferException;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** A trace's file, through all that is made of it. */
class TraceFuzzTest {
  private static final String HEADER =
      "{'format':'egrid-trace','version':1,'started':'2026-03-01T12:00:00Z'}\n";
  private static final String TCP =
      "{'t':%s,'host':'a','event':'tcp','peer':'b','delivered_bytes':%<s000,'sent_bytes':%<s000,"
          + "'rtt_us':900,'min_rtt_us':500,'busy_us':%<s00000,'window_limited_us':%<s0}\n";

  @TempDir static Path directory;

  static Stream<byte[]> seeds() {
    return Stream.of(
            TCP.formatted(1) + TCP.formatted(4) + "{'t':4,'host':'a','event':'end','bytes':77}",
            TCP.formatted(1)
                + "{'t':2,'host':'a','event':'decision','peer':'b','limit':'disk','streams':2}\n"
                + TCP.formatted(3),
            "{'t':1,'host':'a','event':'sent','block':9}{'t':2,'host':'b','event':'written','block':9}"
                + "{'t':1,'host':'b','event':'clock','offset_us':5}",
            "{'t':1,'host':'a','event':'request','file':'a\\\\x41','offset':1,'bytes':2}")
        .map(events -> (HEADER + events).replace('\'', '"').getBytes(UTF_8));
  }

  @MethodSource("seeds")
  @FuzzTest
  void isSummarisedDrawnAndExportedOrRefusedByName(byte[] input) throws IOException {
    Path file = Files.write(directory.resolve("trace"), input);
    try {
      TraceSummary summary = Traces.summarize(file);
      assertThat(summary.verdict()).isNotBlank();
      assertThat(summary.duration().isNegative()).isFalse();
      summary.clockOffsets();
      assertThat(Traces.report(file).length).isLessThan(10 << 20);
      for (Traces.NetLoggerFormat format : Traces.NetLoggerFormat.values()) {
        Traces.export(file, format, OutputStream.nullOutputStream());
      }
      RecordedRequests.read(file);
    } catch (TransferException refused) {
      assertThat(refused).hasMessageContaining(file.toString());
    }
  }
}
