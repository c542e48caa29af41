package org.enablegrid.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.enablegrid.transfer.Replicas;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.TransferServer;
import org.enablegrid.transfer.model.TransferException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedTransferTest {
  /** So these tests show that a client and a server work without them. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "io.micrometer.core.instrument.MeterRegistry",
        "com.github.kagkarlsson.scheduler.Scheduler",
        "com.zaxxer.hikari.HikariConfig",
        "org.flywaydb.core.Flyway",
        "org.postgresql.Driver",
        "org.sqlite.JDBC"
      })
  void anEmbedderGetsNoOptionalLibrary(String name) {
    assertThatThrownBy(() -> Class.forName(name)).isInstanceOf(ClassNotFoundException.class);
  }

  @Test
  void replicasSayWhatTheyLack(@TempDir Path directory) {
    try (TransferClient client = TransferClient.builder().build()) {
      assertThatThrownBy(
              () -> Replicas.open("jdbc:sqlite:" + directory.resolve("catalog.db"), client))
          .isInstanceOf(TransferException.class)
          .hasMessageContaining("optional dependencies");
    }
  }

  @Test
  void downloadsATree(@TempDir Path directory) throws IOException {
    Path root = directory.resolve("root");
    Files.writeString(Files.createDirectories(root.resolve("run42")).resolve("events"), "data");
    Path state = directory.resolve("state");
    InetAddress loopback = InetAddress.getByName("127.0.0.1");

    try (TransferServer server =
        TransferServer.builder().stateDirectory(state).root(root).bind(loopback).port(0).build()) {
      server.start();
      String host = "127.0.0.1:" + server.address().getPort();
      EmbeddedTransfer.main(new String[] {host, state + "/token", "run42", directory + "/out"});
    }

    assertThat(directory.resolve("out/run42/events")).hasContent("data");
  }
}
