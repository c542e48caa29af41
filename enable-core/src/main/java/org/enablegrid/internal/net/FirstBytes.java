package org.enablegrid.internal.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits for a connection's first four bytes, has its pipeline built, and replays them into it. */
final class FirstBytes extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(FirstBytes.class);
  private static final int TLS_HANDSHAKE_RECORD = 0x16;

  /** Builds the pipeline. What it leaves unread of the bytes is the pipeline's first input. */
  interface Dispatcher {
    void dispatch(Channel channel, ByteBuf firstBytes);
  }

  private final Duration idleLimit;
  private final Dispatcher dispatcher;
  private ByteBuf received = Unpooled.EMPTY_BUFFER;
  private @Nullable Future<?> idleTimer;

  FirstBytes(Duration idleLimit, Dispatcher dispatcher) {
    this.idleLimit = idleLimit;
    this.dispatcher = dispatcher;
  }

  static boolean isTlsHandshake(int firstFourBytes) {
    return firstFourBytes >>> 24 == TLS_HANDSHAKE_RECORD;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    idleTimer =
        context
            .executor()
            .schedule(() -> context.close(), idleLimit.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    if (idleTimer != null) {
      idleTimer.cancel(false);
    }
    received.release();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    received =
        ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(context.alloc(), received, (ByteBuf) message);
    if (received.readableBytes() < Integer.BYTES) {
      return;
    }
    ByteBuf firstBytes = received.retain();
    Channel channel = context.channel();
    channel.pipeline().remove(this);
    try {
      dispatcher.dispatch(channel, firstBytes);
      if (channel.isOpen() && firstBytes.isReadable()) {
        channel.pipeline().fireChannelRead(firstBytes.retain());
      }
    } catch (RuntimeException e) {
      LOG.warn("Cannot serve {}", channel.remoteAddress(), e);
      channel.close();
    } finally {
      firstBytes.release();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("Lost {} before its first bytes", context.channel().remoteAddress(), cause);
    context.close();
  }
}
