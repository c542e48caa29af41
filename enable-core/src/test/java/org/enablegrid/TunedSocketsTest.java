package org.enablegrid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.enablegrid.model.AdviceOverride;
import org.enablegrid.model.Direction;
import org.enablegrid.model.NetInfo;
import org.enablegrid.model.Observation;
import org.enablegrid.model.Subnet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TunedSocketsTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final int ADVISED_BYTES = 150_000;
  private static final int MOVED_BYTES = 4 << 20;

  private final Enable client = overridden();
  private final Enable server = overridden();

  private static Enable overridden() {
    Subnet loopback = Subnet.parse(LOOPBACK.getHostAddress());
    return Enable.builder()
        .override(AdviceOverride.of(loopback).withStreams(1).withBufferBytes(ADVISED_BYTES))
        .build();
  }

  private static List<Direction> learnt(Enable enable) {
    return enable.paths().stream()
        .filter(path -> path.advice().throughputBitsPerSecond().isPresent())
        .map(NetInfo::direction)
        .toList();
  }

  @AfterEach
  void close() {
    client.close();
    server.close();
  }

  @Test
  void bothEndsAreTunedAndEachReportsItsDirection() throws Exception {
    try (ServerSocket listener =
            TunedSockets.serverFactory(server).createServerSocket(0, 1, LOOPBACK);
        Socket dialled =
            TunedSockets.factory(client).createSocket(LOOPBACK, listener.getLocalPort());
        Socket accepted = listener.accept()) {
      assertThat(List.of(dialled.getReceiveBufferSize(), accepted.getSendBufferSize()))
          .containsOnly(ADVISED_BYTES);
      FutureTask<Long> reading =
          new FutureTask<>(
              () -> dialled.getInputStream().transferTo(OutputStream.nullOutputStream()));
      new Thread(reading).start();
      try (OutputStream out = accepted.getOutputStream()) {
        out.write(new byte[MOVED_BYTES]);
      }
      assertThat(reading.get()).isEqualTo(MOVED_BYTES);
      assertThat(learnt(server)).containsExactly(Direction.SEND);
    }
    assertThat(learnt(client)).containsExactly(Direction.RECEIVE);
  }

  @Test
  void theProgramsOwnSizeStays() throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 1, LOOPBACK);
        Socket socket = TunedSockets.factory(client).createSocket()) {
      socket.setReceiveBufferSize(50_000);
      socket.connect(listener.getLocalSocketAddress(), 5000);

      assertThat(socket.getReceiveBufferSize()).isEqualTo(50_000);
      assertThat(socket.getSendBufferSize()).isEqualTo(ADVISED_BYTES);
    }
  }

  @Test
  void aClosedEnableFailsNoConnection() throws IOException {
    client.close();
    try (ServerSocket listener = new ServerSocket(0, 1, LOOPBACK);
        Socket socket =
            TunedSockets.factory(client).createSocket(LOOPBACK, listener.getLocalPort())) {
      assertThat(socket.isConnected()).isTrue();
    }
  }

  @Test
  void aChannelIsTunedOnlyWhereThereIsAdvice() throws IOException {
    try (Enable ignorant = Enable.create();
        ServerSocketChannel listener =
            ServerSocketChannel.open().bind(new InetSocketAddress(LOOPBACK, 0));
        SocketChannel dialled = SocketChannel.open(listener.getLocalAddress());
        SocketChannel accepted = listener.accept();
        SocketChannel unconnected = SocketChannel.open()) {
      int untouched = dialled.getOption(StandardSocketOptions.SO_RCVBUF);
      TunedSockets.tune(ignorant, dialled).close();
      try (ConnectionMeter meter = TunedSockets.tune(server, accepted)) {
        meter.received(MOVED_BYTES);
      }

      assertThat(dialled.getOption(StandardSocketOptions.SO_RCVBUF)).isEqualTo(untouched);
      assertThat(accepted.getOption(StandardSocketOptions.SO_RCVBUF)).isEqualTo(ADVISED_BYTES);
      assertThat(ignorant.paths()).isEmpty();
      assertThat(learnt(server)).containsExactly(Direction.RECEIVE);
      assertThatIllegalArgumentException().isThrownBy(() -> TunedSockets.tune(server, unconnected));
    }
  }

  @Test
  void aRateLeavesOutTheSendBufferAndTheIdleEnd() {
    List<Observation> reports = new ArrayList<>();
    AtomicLong nanos = new AtomicLong();
    ConnectionMeter meter =
        new ConnectionMeter(
            reports::add, LOOPBACK, LOOPBACK, Duration.ofMillis(80), 4_000_000, nanos::get);
    nanos.set(2_000_000_000);
    meter.sent(14_000_000);
    meter.received(1000);
    nanos.set(60_000_000_000L);
    meter.close();
    meter.close();

    assertThat(reports).hasSize(1);
    assertThat(reports.get(0).measurement().throughputBitsPerSecond()).hasValue(40_000_000);
    assertThat(reports.get(0).measurement().rtt()).hasValue(Duration.ofMillis(80));
  }

  @Test
  void nettyBootstrapsAreTunedAndReport() throws Exception {
    EventLoopGroup loops = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    CompletableFuture<Integer> sendBuffer = new CompletableFuture<>();
    CompletableFuture<List<Integer>> clientBuffers = new CompletableFuture<>();
    ServerBootstrap serving =
        new ServerBootstrap()
            .group(loops)
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInboundHandlerAdapter() {
                  @Override
                  public void channelActive(ChannelHandlerContext context) {
                    sendBuffer.complete(
                        context.channel().config().getOption(ChannelOption.SO_SNDBUF));
                    context
                        .writeAndFlush(Unpooled.wrappedBuffer(new byte[MOVED_BYTES]))
                        .addListener(ChannelFutureListener.CLOSE);
                  }
                });
    Bootstrap dialling =
        new Bootstrap()
            .group(loops)
            .channel(NioSocketChannel.class)
            .option(ChannelOption.SO_SNDBUF, 50_000)
            .handler(
                new ChannelInboundHandlerAdapter() {
                  @Override
                  public void channelActive(ChannelHandlerContext context) {
                    clientBuffers.complete(
                        List.of(
                            context.channel().config().getOption(ChannelOption.SO_RCVBUF),
                            context.channel().config().getOption(ChannelOption.SO_SNDBUF)));
                  }
                });
    try {
      Channel listener = TunedBootstraps.tune(server, serving).bind(LOOPBACK, 0).sync().channel();
      TunedBootstraps.tune(client, dialling).connect(listener.localAddress()).sync();

      assertThat(sendBuffer.get()).isEqualTo(ADVISED_BYTES);
      assertThat(clientBuffers.get()).containsExactly(ADVISED_BYTES, 50_000);
      await().until(() -> learnt(client).equals(List.of(Direction.RECEIVE)));
      await().until(() -> learnt(server).equals(List.of(Direction.SEND)));
    } finally {
      loops.shutdownGracefully(0, 5, TimeUnit.SECONDS).sync();
    }
  }
}
