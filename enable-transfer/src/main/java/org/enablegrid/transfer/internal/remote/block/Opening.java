package org.enablegrid.transfer.internal.remote.block;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.internal.net.ClientTls;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.Listener;
import org.enablegrid.internal.net.TlsRecords;

/**
 * Watches a dialled connection until it has joined its session. It tells at the first byte that a
 * peer speaks something other than TLS, which a TLS library would take for a record and wait on.
 */
final class Opening extends ChannelInboundHandlerAdapter {
  private static final int TLS_ALERT = 21;
  private static final int TLS_HANDSHAKE = 22;

  private final CompletableFuture<Void> secured = new CompletableFuture<>();
  private boolean awaitingTls;

  Opening(boolean encrypted) {
    this.awaitingTls = encrypted;
  }

  /**
   * On the channel's loop. Completes when the peer has proved itself and agreed on the protocol.
   */
  CompletableFuture<Void> secure(
      Channel channel, ClientTls trust, HostPort host, Duration timeout) {
    if (!channel.isActive()) {
      secured.completeExceptionally(new ClosedChannelException());
      return secured;
    }
    SslHandler tls = trust.newHandler(channel.alloc(), host, Listener.BLOCK_ALPN);
    tls.setHandshakeTimeoutMillis(timeout.toMillis());
    channel.pipeline().addLast(new TlsRecords(), tls, new CloseIfUnclaimed());
    tls.handshakeFuture()
        .addListener(
            handshake -> {
              if (!handshake.isSuccess()) {
                secured.completeExceptionally(handshake.cause());
              } else if (Listener.BLOCK_ALPN.equals(tls.applicationProtocol())) {
                secured.complete(null);
              } else {
                secured.completeExceptionally(new DialFailures.WrongProtocolException());
              }
            });
    return secured;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    int first = awaitingTls ? bytes.getByte(bytes.readerIndex()) : TLS_HANDSHAKE;
    awaitingTls = false;
    if (first == TLS_HANDSHAKE || first == TLS_ALERT) {
      context.fireChannelRead(message);
    } else {
      bytes.release();
      secured.completeExceptionally(new DialFailures.WrongProtocolException());
      context.close();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    closeIfUnclaimed(context, cause);
  }

  /** A handler further on, once there is one, reports the failure to the session. */
  private static void closeIfUnclaimed(ChannelHandlerContext context, Throwable cause) {
    if (context.handler().equals(context.pipeline().last())) {
      context.close();
    } else {
      context.fireExceptionCaught(cause);
    }
  }

  private static final class CloseIfUnclaimed extends ChannelInboundHandlerAdapter {
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      closeIfUnclaimed(context, cause);
    }
  }
}
