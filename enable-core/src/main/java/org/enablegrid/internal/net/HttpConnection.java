package org.enablegrid.internal.net;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves small HTTP requests on one connection, one at a time and in order. */
final class HttpConnection extends SimpleChannelInboundHandler<FullHttpRequest> {
  static final int MAX_BODY_BYTES = 64 * 1024;

  private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);
  private static final String BEARER = "Bearer ";

  /** A request that has been read and waits for its turn. */
  private record Exchange(HttpRoute route, HttpCall call, HttpVersion version, boolean keepAlive) {}

  private final Channel channel;
  private final Map<String, HttpRoute> routes;
  private final Duration idleLimit;
  private final Queue<Exchange> exchanges = new ArrayDeque<>();
  private @Nullable Future<?> idleTimer;

  private HttpConnection(Channel channel, Map<String, HttpRoute> routes, Duration idleLimit) {
    this.channel = channel;
    this.routes = routes;
    this.idleLimit = idleLimit;
  }

  static void install(Channel channel, Map<String, HttpRoute> routes, Duration idleLimit) {
    HttpConnection connection = new HttpConnection(channel, routes, idleLimit);
    channel
        .pipeline()
        .addLast(new HttpServerCodec(), new HttpObjectAggregator(MAX_BODY_BYTES, true), connection);
    connection.startIdleTimer();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
    HttpCall call = toCall(request);
    boolean wellFormed = request.decoderResult().isSuccess();
    HttpRoute route =
        wellFormed
            ? routes.getOrDefault(call.path(), refusal(404, "nothing is served at this path"))
            : refusal(400, "this is not an HTTP request that an Enable server can read");
    exchanges.add(
        new Exchange(
            route, call, request.protocolVersion(), wellFormed && HttpUtil.isKeepAlive(request)));
    if (exchanges.size() == 1) {
      answerNext();
    } else {
      channel.config().setAutoRead(false);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    stopIdleTimer();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("Lost the HTTP client {}", channel.remoteAddress(), cause);
    channel.close();
  }

  private void answerNext() {
    Exchange exchange = exchanges.peek();
    if (exchange == null) {
      channel.config().setAutoRead(true);
      return;
    }
    stopIdleTimer();
    CompletableFuture.completedFuture(exchange.call())
        .thenCompose(exchange.route()::answer)
        .exceptionally(
            failure -> {
              LOG.warn("Cannot answer {}", exchange.call(), failure);
              return HttpReply.text(500, "the server failed; its log says why");
            })
        .thenAcceptAsync(reply -> send(exchange, reply), channel.eventLoop());
  }

  private void send(Exchange exchange, HttpReply reply) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(reply.status()),
            Unpooled.wrappedBuffer(reply.body()));
    response.headers().set(HttpHeaderNames.CONTENT_TYPE, reply.contentType());
    HttpUtil.setContentLength(response, response.content().readableBytes());
    HttpUtil.setKeepAlive(
        response.headers(),
        exchange.keepAlive() ? exchange.version() : HttpVersion.HTTP_1_1,
        exchange.keepAlive());
    startIdleTimer();
    channel
        .writeAndFlush(response)
        .addListener(
            written -> {
              if (written.isSuccess() && exchange.keepAlive()) {
                exchanges.remove();
                answerNext();
              } else {
                stopIdleTimer();
                channel.close();
              }
            });
  }

  /** Only a whole request stops this timer, so a trickle of bytes does not hold a connection. */
  private void startIdleTimer() {
    idleTimer =
        channel
            .eventLoop()
            .schedule(() -> channel.close(), idleLimit.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void stopIdleTimer() {
    if (idleTimer != null) {
      idleTimer.cancel(false);
    }
  }

  private HttpCall toCall(FullHttpRequest request) {
    String authorization = request.headers().get(HttpHeaderNames.AUTHORIZATION, "");
    boolean isBearer = authorization.regionMatches(true, 0, BEARER, 0, BEARER.length());
    return new HttpCall(
        request.method().name(),
        new QueryStringDecoder(request.uri()).rawPath(),
        (InetSocketAddress) channel.remoteAddress(),
        (InetSocketAddress) channel.localAddress(),
        channel.pipeline().get(SslHandler.class) != null,
        isBearer ? authorization.substring(BEARER.length()).strip() : null,
        ByteBuffer.wrap(ByteBufUtil.getBytes(request.content())),
        SocketTuner.tcpInfo(channel),
        channel);
  }

  private static HttpRoute refusal(int status, String reason) {
    return call -> CompletableFuture.completedFuture(HttpReply.text(status, reason));
  }
}
