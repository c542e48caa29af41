package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.internal.history.HistoryDatabase;
import org.enablegrid.internal.history.PathCache;
import org.enablegrid.internal.history.PathTable;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.spi.AggregationPolicy;
import org.enablegrid.transfer.testing.Samples;
import org.enablegrid.transfer.testing.TestSite;
import org.enablegrid.transfer.testing.Trees;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The homes that version 1 wrote open whole. {@code JournalTest} holds the journal's sample. */
class StoredFormatsTest {
  @TempDir private Path directory;
  private Path client;
  private Path server;

  @BeforeEach
  void copyHomes() throws IOException {
    client = Samples.copy("client", directory.resolve("client"));
    server = Samples.copy("server", directory.resolve("root/.state"));
  }

  @Test
  void sitesAndConfigurations() throws IOException {
    assertThat(Run.of(client, "site", "list").succeeds().out()).contains("cern", "127.0.0.1:17171");
    assertThat(Run.of(client, "advise", "--json", "127.0.0.2").succeeds().json())
        .containsEntry("/source", "override")
        .containsEntry("/window_bytes", "1012500");
  }

  @Test
  void theListOfTokensAndItsRevocations() throws IOException {
    assertThat(Run.of(server, "token", "list", "--json").succeeds().json())
        .containsEntry("/tokens/0/label", "gone")
        .containsEntry("/tokens/0/state", "revoked")
        .containsEntry("/tokens/2/read/0", "/run42");
  }

  @Test
  void aNarrowTokenAndAReceipt() throws Exception {
    try (TestSite site = new TestSite(directory)) {
      Path file = Trees.write(site.root.resolve("run42/f"), 5);
      String token = client.resolve("reader.token").toString();
      Run.of(client, "site", "add", "cern", "127.0.0.1:" + site.port(), "--token-file", token)
          .succeeds();
      String receipt = client.resolve("receipt.jsonl").toString();

      Run.of(client, "cp", "--files-from", receipt, "cern:run42", "out").succeeds();
      assertThat(directory.resolve("out/run42/f")).as("copied then, so not again").doesNotExist();
      Run.of(client, "cp", "-r", "cern:run42", "out").succeeds();
      assertThat(directory.resolve("out/run42/f")).hasSameBinaryContentAs(file);
      Run.of(client, "rm", "cern:run42/f").fails(1, "reader");
    }
  }

  @Test
  void theCacheAndTheServersMeasurements() throws IOException {
    PathTable cached =
        new PathCache(
                client.resolve("paths.json"), AggregationPolicy.perPair(), InstantSource.system())
            .table();
    assertThat(cached.results(cached.keys().get(0)).get(0).bottleneckBitsPerSecond())
        .hasValue(16_186_685_529L);

    List<Sample> samples = new ArrayList<>();
    List<Object> hosts = new ArrayList<>();
    try (HistoryDatabase history = HistoryDatabase.open(server.resolve("history.db"))) {
      history.replay(10, samples::add);
      history.forEachHost(hosts::add);
    }
    assertThat(samples).anyMatch(sample -> sample.measurement().test().equals("bottleneck"));
    assertThat(hosts).hasSize(1);
  }

  @Test
  void theCatalogueWithItsQueuedJob() throws IOException {
    assertThat(Run.of(client, "rule", "list").succeeds().out())
        .contains("grid:run42  1 file, 5 B, met", "rule 1: 1 copy of cern:run42");
    assertThat(Run.of(client, "jobs").succeeds().out())
        .contains("3  queued  copy cern:run42/f to cern:again");
  }

  @Test
  void aTrace() throws IOException {
    String trace = client.resolve("trace.jsonl").toString();

    assertThat(Run.of(client, "trace", "--json", trace).succeeds().json())
        .containsEntry("/subject", "cern:run42 to out")
        .containsEntry("/flows/0/bytes", "3893");
  }
}
