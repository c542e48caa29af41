package org.enablegrid.examples;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.enablegrid.transfer.Replicas;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.model.TransferException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionalLibrariesTest {
  /** So the examples' tests show that a client and a server work without them. */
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
}
