package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "native {0}")
@ValueSource(booleans = {true, false})
class ListenerTest {
  private final Network network;
  private final Listener listener;
  private final InetSocketAddress address;

  ListenerTest(boolean allowNative) throws IOException {
    network = new Network("test", allowNative);
    listener = new Listener(network, null);
    address = listener.bind(Wire.ANY_LOOPBACK_PORT);
  }

  @AfterEach
  void close() {
    listener.close();
    network.close();
  }

  @Test
  void clearStreamGetsTheBytesBehindItsMagicWhereverTheyAreSplit() throws Exception {
    listener.onClearStream(Wire::echo);
    byte[] bytes =
        ByteBuffer.allocate(9).putInt(Listener.CLEAR_MAGIC).put("hello".getBytes(UTF_8)).array();
    for (int split = 0; split < bytes.length; split++) {
      try (Socket socket = connect(address)) {
        socket.getOutputStream().write(bytes, 0, split);
        Thread.sleep(5);
        socket.getOutputStream().write(bytes, split, bytes.length - split);
        assertThat(socket.getInputStream().readNBytes(5)).asString().isEqualTo("hello");
      }
    }
  }

  @Test
  void streamsKeepTheHostsCongestionControlButProbesNeverBeginWithBbr() throws Exception {
    assumeTrue(network.isNative());

    assertThat(congestionBehind(Listener.CLEAR_MAGIC))
        .isEqualTo(KernelLimits.ofThisHost().defaultCongestion());
    assertThat(congestionBehind(Listener.CLEAR_MAGIC + 1)).doesNotStartWith("bbr");
  }

  private String congestionBehind(int magic) throws Exception {
    CompletableFuture<String> congestion = new CompletableFuture<>();
    listener.onPrefix(magic, channel -> congestion.complete(SocketTuner.congestion(channel)));
    try (Socket socket = connect(address)) {
      socket.getOutputStream().write(ByteBuffer.allocate(4).putInt(magic).array());
      return congestion.get(Wire.TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    }
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrder() throws Exception {
    listener.route(
        "/slow",
        call ->
            CompletableFuture.supplyAsync(
                () -> new HttpReply(200, "text/plain", call.body()),
                CompletableFuture.delayedExecutor(30, TimeUnit.MILLISECONDS)));
    listener.route(
        "/broken",
        call -> {
          throw new IllegalStateException("a secret detail");
        });

    assertThat(
            exchange(
                "POST /slow?q HTTP/1.1\r\nContent-Length: 4\r\n\r\nbody"
                    + "GET /absent HTTP/1.1\r\n\r\n"
                    + "GET /broken HTTP/1.1\r\n\r\n"
                    + "GET /health HTTP/1.0\r\n\r\n"))
        .containsSubsequence("200 OK", "body", "404", "500", "200 OK", "ok\n")
        .doesNotContain("secret");
  }

  @Test
  void badRequestsAreRefusedAndClosed() throws Exception {
    assertThat(exchange("SSH-2.0-OpenSSH_9.2\r\n")).startsWith("HTTP/1.1 400");
    assertThat(
            exchange(
                "POST /health HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 999999999\r\n\r\n"))
        .startsWith("HTTP/1.1 413");
    assertThat(exchange("\u0016\u0003\u0001\u0000")).as("TLS, which this listener lacks").isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "GE", "GET /health HTTP/1.1\r\n"})
  void silentConnectionsAreClosed(String sent) throws Exception {
    try (Listener impatient =
            new Listener(network, null, new PortLimits(10, 1 << 20, Duration.ofMillis(50)));
        Socket socket = connect(impatient.bind(Wire.ANY_LOOPBACK_PORT))) {
      socket.getOutputStream().write(sent.getBytes(UTF_8));
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void connectionsPastTheLimitAreClosedIfAllOthersAreTrusted() throws Exception {
    try (Listener small =
        new Listener(network, null, new PortLimits(1, 1 << 20, Duration.ofMinutes(1)))) {
      small.route(
          "/health",
          call -> {
            Strangers.trust(call.channel());
            return CompletableFuture.completedFuture(HttpReply.text(200, "ok"));
          });
      InetSocketAddress port = small.bind(Wire.ANY_LOOPBACK_PORT);
      try (Socket first = connect(port)) {
        first.getOutputStream().write("GET /health HTTP/1.1\r\n\r\n".getBytes(UTF_8));
        assertThat(first.getInputStream().read()).isEqualTo('H');
        try (Socket second = connect(port)) {
          assertThat(second.getInputStream().read()).isEqualTo(-1);
        }
      }
    }
  }

  @Test
  void aNewcomerToAFullPortDisplacesAStranger() throws Exception {
    try (Listener small =
        new Listener(network, null, new PortLimits(1, 1 << 20, Duration.ofMinutes(1)))) {
      InetSocketAddress port = small.bind(Wire.ANY_LOOPBACK_PORT);
      try (Socket first = connect(port)) {
        first.getOutputStream().write("GET /health HTTP/1.1\r\n\r\n".getBytes(UTF_8));
        assertThat(first.getInputStream().read()).isEqualTo('H');
        try (Socket second = connect(port)) {
          second.getOutputStream().write("GET /health HTTP/1.0\r\n\r\n".getBytes(UTF_8));
          assertThat(second.getInputStream().readAllBytes()).asString().endsWith("ok\n");
          assertThat(first.getInputStream().readAllBytes()).asString().endsWith("ok\n");
        }
      }
    }
  }

  @Test
  void portIsTakenUntilClosed() throws Exception {
    try (Listener second = new Listener(network, null)) {
      assertThatThrownBy(() -> second.bind(address))
          .isInstanceOf(BindException.class)
          .hasMessageContaining("port " + address.getPort() + " (Address already in use)");
      listener.close();
      await().ignoreExceptions().until(() -> second.bind(address).equals(address));
    }
  }

  private String exchange(String request) throws IOException {
    try (Socket socket = connect(address)) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static Socket connect(InetSocketAddress address) throws IOException {
    Socket socket = new Socket(address.getAddress(), address.getPort());
    socket.setSoTimeout((int) Wire.TIMEOUT.toMillis());
    socket.setTcpNoDelay(true);
    return socket;
  }
}
