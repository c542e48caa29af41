package org.enablegrid.transfer.internal.remote.http;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.names.UrlPaths;
import org.enablegrid.transfer.internal.remote.foreign.PathTuner;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint's connections: dials them, directly or by a proxy, and keeps the idle. Thread-safe.
 */
final class Connections {
  private static final int PROXY_PORT = 1080;
  private static final Duration TUNNEL_PATIENCE = Duration.ofSeconds(30);

  private final Remote remote;
  private final PathTuner tuner;
  private final Map<String, ArrayDeque<Connection>> idleByOrigin = new HashMap<>();
  private final Set<Connection> open = new HashSet<>();
  private @Nullable CompletableFuture<HttpTls> tls;
  private boolean closed;

  Connections(Remote remote, PathTuner tuner) {
    this.remote = remote;
    this.tuner = tuner;
  }

  /**
   * @throws IllegalArgumentException if the user's choice of proxy is malformed
   */
  Optional<URI> proxyFor(Url url) {
    return remote.credentials().httpProxyFor(URI.create(url.origin()));
  }

  /** The value for a header of authorization, if the URL has a user. */
  static Optional<String> basic(URI url) {
    String authority = url.getRawAuthority();
    int at = authority.lastIndexOf('@');
    String user = authority.substring(0, Math.max(0, at));
    return at < 0
        ? Optional.empty()
        : Optional.of(
            "Basic "
                + Base64.getEncoder()
                    .encodeToString(UrlPaths.decode(user.contains(":") ? user : user + ":")));
  }

  /** The one that was last used, whose congestion window is the widest; or else a new one. */
  CompletableFuture<Connection> take(Url url) {
    synchronized (this) {
      if (closed) {
        return failedFuture(new TransferException(TransferException.Code.CANCELLED, "cancelled"));
      }
      ArrayDeque<Connection> idle = idleByOrigin.get(url.origin());
      if (idle != null && !idle.isEmpty()) {
        return completedFuture(idle.pop());
      }
    }
    return dial(url);
  }

  synchronized void giveBack(Url url, Connection connection) {
    if (open.contains(connection)) {
      idleByOrigin.computeIfAbsent(url.origin(), origin -> new ArrayDeque<>()).push(connection);
    }
  }

  private CompletableFuture<Connection> dial(Url url) {
    Optional<URI> proxy = proxyFor(url);
    Connection connection = new Connection(url);
    CompletableFuture<?> ready =
        tuner
            .connect(
                proxy.map(uri -> Remote.hostOf(uri, PROXY_PORT)).orElse(url.host()), connection)
            .thenRun(() -> register(url, connection));
    if (url.secure()) {
      CompletableFuture<HttpTls> settings = tls();
      ready =
          ready
              .thenComposeAsync(
                  connected ->
                      proxy.isPresent()
                          ? tunnel(connection, url, proxy.get())
                          : completedFuture(null),
                  connection::execute)
              .thenCompose(tunnelled -> settings)
              .thenComposeAsync(
                  known -> known.secure(connection.channel(), url), connection::execute);
    }
    return ready
        .whenComplete(
            (done, failure) -> {
              if (failure != null && isOpen(connection)) {
                connection.execute(connection::abandon);
              }
            })
        .thenApply(done -> connection);
  }

  private synchronized boolean isOpen(Connection connection) {
    return open.contains(connection);
  }

  private synchronized void register(Url url, Connection connection) {
    open.add(connection);
    connection.channel().closeFuture().addListener(gone -> forget(url, connection));
    if (closed) {
      connection.execute(connection::abandon);
    }
  }

  private synchronized void forget(Url url, Connection connection) {
    open.remove(connection);
    Optional.ofNullable(idleByOrigin.get(url.origin())).ifPresent(idle -> idle.remove(connection));
  }

  private synchronized CompletableFuture<HttpTls> tls() {
    if (tls == null) {
      tls = remote.pool().submit(remote.loop(), () -> new HttpTls(remote));
    }
    return tls;
  }

  private static CompletableFuture<Void> tunnel(Connection connection, Url url, URI proxy) {
    HttpRequest request =
        new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.CONNECT, url.host().toString());
    request.headers().set("Host", url.host().toString());
    basic(proxy).ifPresent(value -> request.headers().set("Proxy-Authorization", value));
    CompletableFuture<Void> opened = new CompletableFuture<>();
    connection.send(
        request,
        TUNNEL_PATIENCE,
        new Connection.Listener() {
          @Override
          public void head(HttpResponse response) throws TransferException {
            int status = response.status().code();
            if (status != Reply.OK) {
              throw new TransferException(
                  status >= 500
                      ? TransferException.Code.UNREACHABLE
                      : TransferException.Code.UNAUTHENTICATED,
                  "the proxy "
                      + UrlPaths.showServer(proxy)
                      + " answered "
                      + HttpResponseStatus.valueOf(status)
                      + " for "
                      + url.host()
                      + "; check its user and password, and that it may reach that host");
            }
          }

          @Override
          public void content(ByteBuf bytes) {}

          @Override
          public void ended(boolean reusable) {
            connection.startAfresh();
            opened.complete(null);
          }

          @Override
          public void broke(TransferException failure, boolean stale) {
            opened.completeExceptionally(failure);
          }
        });
    return opened;
  }

  /** Never fails. */
  CompletableFuture<Void> close() {
    List<Connection> all;
    CompletableFuture<HttpTls> settings;
    synchronized (this) {
      closed = true;
      all = List.copyOf(open);
      settings = tls;
    }
    List<CompletableFuture<?>> closing = new ArrayList<>();
    all.forEach(
        connection ->
            closing.add(CompletableFuture.runAsync(connection::abandon, connection::execute)));
    return CompletableFuture.allOf(closing.toArray(CompletableFuture<?>[]::new))
        .thenCompose(
            gone -> settings == null ? completedFuture(null) : settings.thenAccept(HttpTls::close))
        .exceptionally(neverMade -> null);
  }
}
