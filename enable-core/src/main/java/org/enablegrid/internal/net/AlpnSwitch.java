package org.enablegrid.internal.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.ApplicationProtocolNegotiationHandler;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands an accepted TLS connection to the protocol that its handshake agreed on. */
final class AlpnSwitch extends ApplicationProtocolNegotiationHandler {
  private static final Logger LOG = LoggerFactory.getLogger(AlpnSwitch.class);

  private final Consumer<Channel> blockProtocol;
  private final Consumer<Channel> http;

  AlpnSwitch(Consumer<Channel> blockProtocol, Consumer<Channel> http) {
    super(ApplicationProtocolNames.HTTP_1_1);
    this.blockProtocol = blockProtocol;
    this.http = http;
  }

  @Override
  protected void configurePipeline(ChannelHandlerContext context, String protocol) {
    (protocol.equals(Listener.BLOCK_ALPN) ? blockProtocol : http).accept(context.channel());
  }

  @Override
  protected void handshakeFailure(ChannelHandlerContext context, Throwable cause) {
    exceptionCaught(context, cause);
  }

  /** Anyone can fail a handshake on an open port, so that must not fill the log. */
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("No TLS session with {}", context.channel().remoteAddress(), cause);
    context.close();
  }
}
