package org.enablegrid.internal.rpc;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.enablegrid.internal.net.ClientTls;
import org.enablegrid.internal.net.Connected;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.Network;
import org.enablegrid.internal.net.Token;
import org.enablegrid.internal.util.Futures;
import org.jspecify.annotations.Nullable;

/** Makes one XML-RPC call per connection: in TLS with a token, in the clear without. Blocks. */
public final class RpcClient {
  public static final String PATH = "/RPC2";

  /** Outlasts one lost SYN on a long path, and leaves time to try the next server. */
  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(2);

  private static final int MAX_RESPONSE_BYTES = 64 << 20;

  /** A method's value, and the two ends of the connection that carried it. */
  public record Reply(Object value, InetSocketAddress local, InetSocketAddress remote) {}

  private final Network network;
  private final XmlRpc xml = new XmlRpc();

  public RpcClient(Network network) {
    this.network = network;
  }

  /** Calls a method, and waits this long for its answer once connected. */
  public Reply call(
      HostPort server, @Nullable Token token, Duration limit, String method, Object... parameters)
      throws IOException, InterruptedException {
    CompletableFuture<byte[]> body = new CompletableFuture<>();
    try (ClientTls tls = token == null ? null : ClientTls.pinned(network, token)) {
      ChannelHandler pipeline =
          new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
              if (tls != null) {
                channel.pipeline().addLast(tls.newHandler(channel.alloc(), server, "http/1.1"));
              }
              channel
                  .pipeline()
                  .addLast(
                      new HttpClientCodec(),
                      new HttpObjectAggregator(MAX_RESPONSE_BYTES),
                      new Collector(server, body));
            }
          };
      CompletableFuture<Connected> connecting = network.connect(server, CONNECT_LIMIT, pipeline);
      byte[] document = xml.writeCall(new XmlRpc.Call(method, List.of(parameters)));
      Channel channel = Futures.await(connecting).channel();
      try {
        InetSocketAddress local = (InetSocketAddress) channel.localAddress();
        InetSocketAddress remote = (InetSocketAddress) channel.remoteAddress();
        channel.writeAndFlush(request(server, token, document));
        channel
            .eventLoop()
            .schedule(
                () ->
                    body.completeExceptionally(new IOException(server + " did not answer in time")),
                limit.toMillis(),
                TimeUnit.MILLISECONDS);
        return new Reply(xml.readResponse(Futures.await(body)), local, remote);
      } finally {
        channel.close();
      }
    }
  }

  private static FullHttpRequest request(HostPort server, @Nullable Token token, byte[] document) {
    FullHttpRequest request =
        new DefaultFullHttpRequest(
            HttpVersion.HTTP_1_1, HttpMethod.POST, PATH, Unpooled.wrappedBuffer(document));
    request
        .headers()
        .set(HttpHeaderNames.HOST, server.toString())
        .set(HttpHeaderNames.CONTENT_TYPE, "text/xml")
        .setInt(HttpHeaderNames.CONTENT_LENGTH, document.length);
    if (token != null) {
      request.headers().set(HttpHeaderNames.AUTHORIZATION, "Bearer " + token.secret());
    }
    return request;
  }

  private static final class Collector extends SimpleChannelInboundHandler<FullHttpResponse> {
    private final HostPort server;
    private final CompletableFuture<byte[]> body;

    Collector(HostPort server, CompletableFuture<byte[]> body) {
      this.server = server;
      this.body = body;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpResponse response) {
      if (response.decoderResult().isSuccess() && response.status().code() == 200) {
        body.complete(ByteBufUtil.getBytes(response.content()));
      } else {
        body.completeExceptionally(new IOException(server + " is not an Enable server"));
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      body.completeExceptionally(new IOException(server + " closed the connection"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      String what =
          ClientTls.isUntrusted(cause)
              ? " is not the site that the token belongs to"
              : " failed: " + Futures.describe(cause);
      body.completeExceptionally(new IOException(server + what, cause));
    }
  }
}
