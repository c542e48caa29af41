package org.enablegrid.internal.net;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each HTTP request to the route for its path, or else to the files. Thread-safe. */
final class HttpRouter implements Consumer<HttpExchange> {
  private static final Logger LOG = LoggerFactory.getLogger(HttpRouter.class);

  private final Map<String, HttpRoute> routes = new ConcurrentHashMap<>();
  private volatile @Nullable HttpFiles otherPaths;

  void route(String path, HttpRoute route) {
    routes.put(path, route);
  }

  void onOtherPaths(HttpFiles service) {
    otherPaths = service;
  }

  @Override
  public void accept(HttpExchange exchange) {
    String path = new QueryStringDecoder(exchange.request().uri()).rawPath();
    HttpRoute route = routes.get(path);
    HttpFiles service = otherPaths;
    if (route != null) {
      // Only a request with a token can be for a file.
      boolean forFiles = exchange.isEncrypted() && exchange.bearerToken() != null;
      choose(exchange, path, route, forFiles ? service : null);
    } else if (service == null) {
      exchange.reply(HttpReply.text(404, "nothing is served at this path"));
    } else if (exchange.isEncrypted()) {
      service.serve(exchange);
    } else {
      exchange.reply(HttpReply.text(400, "nothing is served at this path in the clear; use https"));
    }
  }

  /** A route's 200 must never pass for a file's content, or for a file that was stored. */
  private static void choose(
      HttpExchange exchange, String path, HttpRoute route, @Nullable HttpFiles files) {
    String method = exchange.request().method().name();
    Runnable toRoute =
        () -> exchange.receiveWhole(body -> answer(exchange, route, toCall(exchange, path, body)));
    if (files != null && method.equals("GET")) {
      files
          .claims(exchange)
          .thenAccept(
              claimed -> {
                if (claimed) {
                  files.serve(exchange);
                } else {
                  toRoute.run();
                }
              });
    } else if (files != null && !method.equals("POST")) {
      files.serve(exchange);
    } else if (Set.of("GET", "HEAD", "POST").contains(method)) {
      toRoute.run();
    } else {
      exchange.reply(
          HttpReply.text(405, "this path is the server's own; a file needs https and a token"),
          new DefaultHttpHeaders().set("Allow", "GET, HEAD, POST"));
    }
  }

  private static void answer(HttpExchange exchange, HttpRoute route, HttpCall call) {
    CompletableFuture.completedFuture(call)
        .thenCompose(route::answer)
        .exceptionally(
            failure -> {
              LOG.warn("Cannot answer {}", call, failure);
              return HttpReply.text(500, "the server failed; its log says why");
            })
        .thenAcceptAsync(exchange::reply, exchange.channel().eventLoop());
  }

  private static HttpCall toCall(HttpExchange exchange, String path, byte[] body) {
    Channel channel = exchange.channel();
    return new HttpCall(
        exchange.request().method().name(),
        path,
        (InetSocketAddress) channel.remoteAddress(),
        (InetSocketAddress) channel.localAddress(),
        exchange.isEncrypted(),
        exchange.bearerToken(),
        ByteBuffer.wrap(body),
        SocketTuner.tcpInfo(channel),
        channel);
  }
}
