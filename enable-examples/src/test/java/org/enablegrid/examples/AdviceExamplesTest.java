package org.enablegrid.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.enablegrid.Enable;
import org.enablegrid.EnableServer;
import org.enablegrid.model.AdviceOverride;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.Subnet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AdviceExamplesTest {
  private ServerSocket listener;

  @BeforeEach
  void listen() throws IOException {
    listener = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"));
  }

  @AfterEach
  void close() throws IOException {
    listener.close();
  }

  @Test
  void theAdvisedBufferReachesTheSocket() throws IOException {
    AdviceOverride fixed =
        AdviceOverride.of(Subnet.parse("127.0.0.0/8")).withStreams(1).withBufferBytes(50_000);
    try (Enable enable = Enable.builder().override(fixed).build();
        Socket socket = AdvisedSocket.connect(enable, "127.0.0.1", listener.getLocalPort())) {
      assertThat(socket.isConnected()).isTrue();
      assertThat(socket.getReceiveBufferSize()).isEqualTo(50_000);
    }
  }

  @Test
  void aServerAdvisesFromOurProbe() throws IOException {
    try (EnableServer server =
        HandshakeProbe.monitoring("127.0.0.1:" + listener.getLocalPort())
            .bind(listener.getInetAddress())
            .port(0)
            .build()) {
      server.start();
      await()
          .untilAsserted(
              () ->
                  assertThat(server.paths())
                      .anySatisfy(
                          path -> {
                            assertThat(path.results())
                                .extracting(Measurement::test)
                                .containsExactly("handshake");
                            assertThat(path.advice().rtt()).isPresent();
                          }));
    }
  }
}
