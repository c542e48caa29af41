package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.enablegrid.testing.Fixtures;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "native {0}")
@ValueSource(booleans = {true, false})
class NetworkTest {
  @AutoClose private final Network network;

  @AutoClose
  private final ServerSocket server = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));

  private final InetSocketAddress address = (InetSocketAddress) server.getLocalSocketAddress();
  private final HostPort peer = new HostPort("127.0.0.1", address.getPort());

  NetworkTest(boolean allowNative) throws IOException {
    network = new Network("network-test", allowNative);
  }

  @Test
  void serverThatSpeaksFirstIsHeard() throws Exception {
    Wire wire = new Wire();
    CompletableFuture<Connected> connecting = network.connect(peer, Wire.TIMEOUT, wire);
    try (Socket accepted = server.accept()) {
      accepted.getOutputStream().write("220 ready".getBytes(UTF_8));
      wire.awaitEnding("220 ready");
      assertThat(connecting.join().connectNanos()).isPositive();
      assertThat(connecting.join().channel().alloc()).isSameAs(network.allocator());
    }
  }

  @Test
  void refusalIsAnIoException() throws Exception {
    try (Socket closed = Fixtures.closedPort()) {
      HostPort nobody = new HostPort("127.0.0.1", closed.getLocalPort());

      assertThatThrownBy(network.connect(nobody, Wire.TIMEOUT, new Wire())::join)
          .cause()
          .isInstanceOf(ConnectException.class)
          .hasMessage("Connection refused");
    }
  }

  @Test
  void silentAddressTimesOutAloneButLosesARace() throws Exception {
    // Once its backlog is full, Linux drops further SYNs.
    try (Socket first = new Socket(address.getAddress(), address.getPort());
        Socket second = new Socket(address.getAddress(), address.getPort());
        ServerSocket working = new ServerSocket(0, 1, address.getAddress())) {
      assertThat(List.of(first, second)).allMatch(Socket::isConnected);
      assertThatThrownBy(network.connect(peer, Duration.ofMillis(50), new Wire())::join)
          .hasMessageContaining(peer + " did not answer");

      InetSocketAddress winner = (InetSocketAddress) working.getLocalSocketAddress();
      Queue<Channel> attempts = new LinkedBlockingQueue<>();
      Dial dial = new Dial(network, peer, attempts::add, new Wire());
      Connected connected =
          dial.start(Wire.TIMEOUT, () -> dial.race(List.of(address, winner))).join();

      assertThat(connected.channel().remoteAddress()).isEqualTo(winner);
      assertThat(attempts.remove().closeFuture().await(Wire.TIMEOUT.toMillis())).isTrue();
    }
  }

  @Test
  void addressFamiliesTakeTurns() throws Exception {
    InetAddress[] resolved = {
      InetAddress.getByName("127.0.0.1"),
      InetAddress.getByName("127.0.0.2"),
      InetAddress.getByName("::1")
    };
    assertThat(Dial.alternateFamilies(resolved, 1))
        .extracting(InetSocketAddress::getAddress)
        .containsExactly(resolved[0], resolved[2], resolved[1]);
  }

  @Test
  void closingFromALoopEndsThreadsAndRefusesConnections() {
    Channel channel = network.connect(peer, Wire.TIMEOUT, new Wire()).join().channel();
    channel.eventLoop().execute(network::close);

    await()
        .until(
            () ->
                Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(thread -> thread.getName().startsWith("network-test")));
    assertThat(channel.isOpen()).isFalse();
    assertThatThrownBy(network.connect(peer, Wire.TIMEOUT, new Wire())::join)
        .hasCauseInstanceOf(IOException.class);
  }

  @Test
  void optionsTakeEffectWhereTheTransportHasThem() {
    Channel channel =
        network
            .connect(
                address,
                Wire.TIMEOUT,
                socket -> SocketTuner.setReceiveBuffer(socket, 20_000),
                new Wire())
            .join()
            .channel();

    assertThat(channel.config().getOption(ChannelOption.SO_RCVBUF)).isIn(20_000, 40_000);
    assertThat(SocketTuner.setSendBuffer(channel, 100_000)).isTrue();
    assertThat(SocketTuner.setCongestion(channel, "reno")).isEqualTo(network.isNative());
    assertThat(SocketTuner.setCongestion(channel, "a-name-longer-than-any")).isFalse();
    assertThat(SocketTuner.congestion(channel)).isEqualTo(network.isNative() ? "reno" : null);
    assertThat(SocketTuner.setUnsentLimit(channel, 65_536)).isEqualTo(network.isNative());

    channel.close().syncUninterruptibly();
    assertThat(SocketTuner.setSendBuffer(channel, 100_000)).isFalse();
    assertThat(SocketTuner.tcpInfo(channel)).isNull();
  }

  @Test
  void tcpInfoCountsWhatWasSent() {
    Channel channel = network.connect(peer, Wire.TIMEOUT, new Wire()).join().channel();
    if (!network.isNative()) {
      assertThat(SocketTuner.tcpInfo(channel)).isNull();
      return;
    }
    assertThat(SocketTuner.setPacing(channel, 1_000_000)).isTrue();
    channel.writeAndFlush(Wire.bytes("x".repeat(1000)));
    await().until(() -> SocketTuner.tcpInfo(channel).bytesAcked() > 1000);

    TcpInfo tcp = SocketTuner.tcpInfo(channel);
    assertThat(tcp.bytesSent() - tcp.bytesRetransmitted()).isEqualTo(1000);
    assertThat(tcp.pacingBytesPerSecond()).isBetween(1L, 1_000_000L);
    assertThat(tcp.minRttMicros()).isBetween(1, tcp.rttMicros());
    assertThat(tcp.peerWindowBytes()).isGreaterThan(tcp.mssBytes());
    assertThat(tcp.notSentBytes()).isZero();
  }
}
