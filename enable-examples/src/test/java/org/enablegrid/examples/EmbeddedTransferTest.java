package org.enablegrid.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.enablegrid.transfer.TransferServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedTransferTest {
  /** So these tests show that a client and a server work without it. */
  @Test
  void anEmbedderGetsNoMicrometer() {
    assertThatThrownBy(() -> Class.forName("io.micrometer.core.instrument.MeterRegistry"))
        .isInstanceOf(ClassNotFoundException.class);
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
