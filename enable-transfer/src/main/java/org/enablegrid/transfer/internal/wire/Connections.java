package org.enablegrid.transfer.internal.wire;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;

/** Ways to end a connection that never wait for the peer. */
public final class Connections {
  private static final long LAST_WORDS_MILLIS = 500;

  private Connections() {}

  /** Resets the connection, so that what is queued in it does not go on using the path. */
  public static void abort(Channel channel) {
    channel
        .eventLoop()
        .execute(
            () -> {
              if (channel.isOpen()) {
                channel.config().setOption(ChannelOption.SO_LINGER, 0);
                closeSocket(channel);
              }
            });
  }

  /** Closes once the kernel has the last bytes, or soon anyway. */
  public static CompletableFuture<Void> closeAfter(Channel channel, ByteBuf lastBytes) {
    channel.writeAndFlush(lastBytes).addListener(written -> closeSocket(channel));
    ScheduledFuture<?> limit =
        channel.eventLoop().schedule(() -> abort(channel), LAST_WORDS_MILLIS, MILLISECONDS);
    CompletableFuture<Void> closed = new CompletableFuture<>();
    channel
        .closeFuture()
        .addListener(
            done -> {
              limit.cancel(false);
              closed.complete(null);
            });
    return closed;
  }

  /** Passes over TLS's own goodbye, which would queue behind data. Frames have their own ends. */
  private static void closeSocket(Channel channel) {
    ChannelHandlerContext first = channel.pipeline().firstContext();
    if (first != null) {
      first.close();
    } else {
      channel.close();
    }
  }
}
