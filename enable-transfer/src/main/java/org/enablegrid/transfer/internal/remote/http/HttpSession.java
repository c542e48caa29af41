package org.enablegrid.transfer.internal.remote.http;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.remote.foreign.PathTuner;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/** The requests of one endpoint, and what they have in common. Thread-safe, except {@link #ask}. */
final class HttpSession {
  private static final int MOST_QUESTIONS = 16;
  private static final int MAX_BODY_BYTES = 128 << 20;
  private static final long TOKEN_FRESH_NANOS = 10_000_000_000L;
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

  final Remote remote;
  final Connections connections;
  final Url server;
  private final Turns questions = new Turns(() -> MOST_QUESTIONS);
  private volatile boolean expectsContinue = true;
  private volatile boolean xrootd;
  private CompletableFuture<String> token = completedFuture("");
  private long tokenStaleAtNanos = System.nanoTime();
  private long welcomeAtNanos = System.nanoTime();

  HttpSession(Remote remote, PathTuner tuner) {
    this.remote = remote;
    this.connections = new Connections(remote, tuner);
    this.server = Url.of(remote.server());
  }

  Call call(Request request, Call.Handler handler) {
    Call call = new Call(this, request, handler);
    call.start();
    return call;
  }

  /** On the loop, where it completes. It waits its turn among others that move no file. */
  CompletableFuture<Reply> ask(Request request) {
    return questions.inTurn(remote.loop(), () -> askAtOnce(request));
  }

  /** Completes on the loop, with a successful reply's body. Cancelling it ends the call. */
  CompletableFuture<Reply> askAtOnce(Request request) {
    Gatherer gatherer = new Gatherer();
    Call call = call(request, gatherer);
    gatherer.result.whenComplete((reply, cancelled) -> call.cancel());
    return gatherer.result;
  }

  Url urlOf(Request request) {
    Url url = server.at(request.file);
    return request.directory ? url.asDirectory() : url;
  }

  Location locate(Request request) {
    return remote.locate(request.file);
  }

  /** Secrets go only to the origin that the user named, and a discovered token only within TLS. */
  HttpRequest message(Request request, Url url, String bearer) {
    if (xrootd && url.path().contains("%3F")) {
      throw new IllegalArgumentException(
          "XRootD would cut the name of " + locate(request) + " at its question mark; rename it");
    }
    Optional<URI> proxy = url.secure() ? Optional.empty() : connections.proxyFor(url);
    String target = (proxy.isPresent() ? url.origin() : "") + url.path() + url.query();
    HttpRequest message =
        request.content != null
            ? new DefaultHttpRequest(HttpVersion.HTTP_1_1, request.method, target)
            : new DefaultFullHttpRequest(
                HttpVersion.HTTP_1_1, request.method, target, Unpooled.wrappedBuffer(request.body));
    HttpHeaders headers = message.headers();
    if (isNamedOrigin(url)) {
      Connections.basic(remote.server())
          .or(
              () ->
                  Optional.of(bearer).filter(text -> !text.isEmpty()).map(text -> "Bearer " + text))
          .ifPresent(value -> headers.set("Authorization", value));
      remote.access().headers().forEach(headers::set);
    }
    proxy.flatMap(Connections::basic).ifPresent(value -> headers.set("Proxy-Authorization", value));
    headers
        .set("Host", url.authority())
        .set("User-Agent", "egrid")
        .set("Accept-Encoding", "identity")
        .setAll(request.headers);
    if (request.content != null && expectsContinue) {
      // XRootD knows a header only in its usual case, and Netty's names are in lower case.
      headers.set("Expect", "100-continue");
    } else if (request.body.length > 0) {
      headers.set("Content-Length", request.body.length);
    }
    return message;
  }

  void heard(Reply reply) {
    if (reply.header("Server").toLowerCase(Locale.ROOT).startsWith("xrootd")) {
      xrootd = true;
    }
  }

  /**
   * How a MOVE names its destination; empty if it cannot. XRootD takes escapes there for part of
   * the name, so it gets the bare bytes, provided that no server could read them in another way. It
   * also trims whatever is not printable ASCII from the end, which an empty query prevents.
   */
  Optional<String> asDestination(FilePath path) {
    String escaped = server.at(path).toString();
    if (!xrootd || !escaped.contains("%")) {
      return Optional.of(escaped);
    }
    String bare = new String(path.toBytes(), StandardCharsets.ISO_8859_1);
    return bare.matches("[^%?\\p{Cntrl}]*")
        ? Optional.of(server.origin() + "/" + bare + "?")
        : Optional.empty();
  }

  boolean isNamedOrigin(Url url) {
    return url.origin().equals(server.origin());
  }

  /** Completes with the bearer token or "", once any wait that the server asked for is over. */
  synchronized CompletableFuture<String> whenWelcome() {
    long nowNanos = System.nanoTime();
    if (welcomeAtNanos - nowNanos > 0) {
      CompletableFuture<Void> rested = new CompletableFuture<>();
      remote.loop().after(welcomeAtNanos - nowNanos, () -> rested.complete(null));
      return rested.thenCompose(over -> whenWelcome());
    }
    if (server.secure() && nowNanos - tokenStaleAtNanos >= 0) {
      tokenStaleAtNanos = nowNanos + TOKEN_FRESH_NANOS;
      token = remote.pool().submit(remote.loop(), this::readToken);
    }
    return token;
  }

  private String readToken() throws TransferException {
    try {
      URI named = URI.create(remote.server().getScheme() + "://" + server.host());
      String text = remote.credentials().bearerTokenFor(named).strip();
      if (text.chars().anyMatch(c -> c <= ' ' || c > '~')) {
        throw new IllegalArgumentException("it holds a character that no token may");
      }
      return text;
    } catch (RuntimeException e) {
      throw new TransferException(
          TransferException.Code.UNAUTHENTICATED,
          "no usable bearer token: " + Failures.describe(e),
          e);
    }
  }

  synchronized void leaveAlone(Duration wait) {
    long untilNanos = System.nanoTime() + wait.toNanos();
    welcomeAtNanos = untilNanos - welcomeAtNanos > 0 ? untilNanos : welcomeAtNanos;
  }

  Duration longestWait() {
    TransferRequest request = remote.request();
    return request == null ? LONGEST_WAIT : request.retryFor().orElse(LONGEST_WAIT);
  }

  boolean allowsClearText() {
    TransferRequest request = remote.request();
    return !server.secure() || (request != null && !request.encrypted());
  }

  /** Later uploads do not wait to be told to continue. */
  void expectNoContinue() {
    expectsContinue = false;
  }

  /** What a reply that is no success means. */
  synchronized TransferException refusal(Reply reply) {
    String shown = isNamedOrigin(reply.from()) ? token.exceptionally(none -> "").getNow("") : "";
    return Refusals.explain(locate(reply.request()), reply, shown);
  }

  /** For a chain of futures: fails it unless the reply is a success. */
  Reply succeeded(Reply reply) {
    if (!reply.isSuccess()) {
      throw new CompletionException(refusal(reply));
    }
    return reply;
  }

  private final class Gatherer implements Call.Handler {
    final CompletableFuture<Reply> result = new CompletableFuture<>();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private @Nullable Reply head;

    @Override
    public boolean head(Reply reply) {
      head = reply;
      // A server that ignores the method or the range would send a whole file.
      return reply.status() == Reply.MULTI_STATUS
          || (reply.isSuccess()
              && reply.request().method.equals(HttpMethod.GET)
              && reply.request().directory);
    }

    @Override
    public boolean content(ByteBuf bytes) throws TransferException {
      if (body.size() + bytes.readableBytes() > MAX_BODY_BYTES) {
        throw new TransferException(
            TransferException.Code.INVALID,
            "the listing of "
                + locate(requireNonNull(head).request())
                + " has more than "
                + MAX_BODY_BYTES
                + " bytes; name the files in a list");
      }
      body.writeBytes(ByteBufUtil.getBytes(bytes));
      return true;
    }

    @Override
    public void ended() {
      Reply reply = requireNonNull(head).withBody(body.toByteArray());
      remote.loop().execute(() -> result.complete(reply));
    }

    @Override
    public void failed(TransferException failure) {
      remote.loop().execute(() -> result.completeExceptionally(failure));
    }
  }
}
