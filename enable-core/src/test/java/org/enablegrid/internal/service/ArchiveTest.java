package org.enablegrid.internal.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.enablegrid.internal.history.Chronicle;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.testing.Fixtures;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
  private static final MonitoredHost HOST = MonitoredHost.of("192.0.2.7");

  @TempDir Path directory;
  private final List<Sample> samples = new ArrayList<>();
  private final List<MonitoredHost> hosts = new ArrayList<>();
  private Path file;

  private Archive open() throws IOException {
    samples.clear();
    hosts.clear();
    Archive archive = new Archive(10);
    archive.open(directory, samples::add, new Chronicle(), hosts::add);
    return archive;
  }

  @BeforeEach
  void keepAHostAndASample() throws IOException {
    file = directory.resolve("history.db");
    try (Archive archive = open()) {
      archive.putHost(HOST);
      archive.add(Fixtures.sample("192.0.2.7", 10, 100));
    }
  }

  private void assertSetAsideAndBegunAnew() throws IOException {
    byte[] damaged = Files.readAllBytes(file);
    try (Archive archive = open()) {
      archive.add(Fixtures.sample("192.0.2.8", 20, 200));
    }
    open().close();
    assertThat(directory.resolve("history.db.damaged")).hasBinaryContent(damaged);
    assertThat(samples).extracting(Sample::path).containsExactly(Fixtures.path("192.0.2.8"));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100, 4096})
  void aFileThatIsOverwrittenIsSetAside(int from) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, from, bytes.length, (byte) 'x');
    Files.write(file, bytes);

    assertSetAsideAndBegunAnew();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE samples SET json = '{'",
        "UPDATE samples SET json = '{}'",
        "DROP TABLE samples"
      })
  void theHostsOutliveDamageToTheSamples(String damage) throws Exception {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = database.createStatement()) {
      statement.execute(damage);
    }

    assertSetAsideAndBegunAnew();
    assertThat(hosts).containsExactly(HOST);
  }

  /** ROLLBACK ends the transaction as a full disk does, and ABORT leaves it open. */
  @ParameterizedTest
  @ValueSource(strings = {"ROLLBACK", "ABORT"})
  void aWriteThatFailsSpoilsNoLaterOne(String how) throws Exception {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = database.createStatement()) {
      statement.execute(
          "CREATE TRIGGER refusal BEFORE INSERT ON samples WHEN NEW.remote = '192.0.2.9'"
              + " BEGIN SELECT RAISE("
              + how
              + ", 'no room'); END");
    }
    MonitoredHost later = MonitoredHost.of("192.0.2.8");

    try (Archive archive = open()) {
      archive.add(Fixtures.sample("192.0.2.10", 20, 200));
      archive.add(Fixtures.sample("192.0.2.9", 20, 200));
      assertThatThrownBy(archive::flush).hasMessageContaining("no room");
      archive.putHost(later);
      archive.add(Fixtures.sample("192.0.2.8", 20, 200));
      archive.flush();
    }
    open().close();

    assertThat(hosts).containsExactlyInAnyOrder(HOST, later);
    assertThat(samples)
        .extracting(Sample::path)
        .containsExactly(Fixtures.path("192.0.2.7"), Fixtures.path("192.0.2.8"));
  }
}
