package org.enablegrid.transfer.internal.wire;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.internal.net.ClientTls;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.Listener;
import org.enablegrid.internal.net.Network;

/**
 * One TLS connection of the block protocol, which sends whatever it is told and acknowledges
 * nothing.
 */
final class RawPeer extends ByteToMessageDecoder {
  private static final int FAILED = 65;
  private static final long PATIENCE_SECONDS = 50;

  /** Completes with "welcome", or else as {@link #ending} does. */
  final CompletableFuture<String> greeting = new CompletableFuture<>();

  /** Completes with the server's first complaint, or with "closed". */
  final CompletableFuture<String> ending = new CompletableFuture<>();

  private final Channel channel;

  RawPeer(Network network, ClientTls tls, int port) {
    HostPort server = new HostPort("127.0.0.1", port);
    ending.thenAccept(greeting::complete);
    ChannelInitializer<Channel> pipeline =
        new ChannelInitializer<>() {
          @Override
          protected void initChannel(Channel opened) {
            opened
                .pipeline()
                .addLast(tls.newHandler(opened.alloc(), server, Listener.BLOCK_ALPN), RawPeer.this);
          }
        };
    channel =
        network.connect(server, Duration.ofSeconds(PATIENCE_SECONDS), pipeline).join().channel();
    channel
        .closeFuture()
        .addListener(done -> channel.eventLoop().execute(() -> ending.complete("closed")));
  }

  RawPeer send(ByteBuf bytes) {
    channel.writeAndFlush(bytes);
    return this;
  }

  void send(byte[] bytes) {
    send(Unpooled.wrappedBuffer(bytes));
  }

  String awaitEnding() {
    return ending.orTimeout(PATIENCE_SECONDS, SECONDS).join();
  }

  /** Ends its session too, if it is a control connection. */
  void leave() {
    Connections.closeAfter(
        channel, Unpooled.wrappedBuffer(new FrameWriter(FrameType.GOODBYE).toFrame()));
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> out) {
    FrameReader frame = FrameReader.next(input, FrameReader.MAX_FRAME_BYTES);
    switch (frame == null ? FrameType.STATUS : frame.type()) {
      case FrameType.WELCOME -> greeting.complete("welcome");
      case FrameType.REFUSED -> ending.complete(frame.failure().getMessage());
      case FAILED -> {
        frame.number();
        ending.complete(frame.failure().getMessage());
      }
      default -> {}
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close();
  }
}
