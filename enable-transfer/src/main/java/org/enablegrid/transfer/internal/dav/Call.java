package org.enablegrid.transfer.internal.dav;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.HttpExchange;
import org.enablegrid.internal.net.HttpReply;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.serve.Sessions;
import org.enablegrid.transfer.internal.serve.Visit;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** One WebDAV request: what it names, its use of the server, and its answer. Lives on the loop. */
final class Call {
  private static final Logger LOG = LoggerFactory.getLogger(WebDav.class);

  /** What follows an answer from the storage. What it throws becomes the response. */
  interface Step<T> {
    void accept(T value) throws TransferException;
  }

  private final HttpExchange exchange;
  private final Loop loop;
  private final InetSocketAddress client;
  private final HttpHeaders replyHeaders = new DefaultHttpHeaders();
  private final List<Runnable> cleanUps = new ArrayList<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();

  private @Nullable Visit visit;
  private FilePath path = FilePath.ROOT;
  private int status;
  private String remark = "";
  private TransferException.@Nullable Code failure;

  Call(HttpExchange exchange) {
    this.exchange = exchange;
    this.loop = new Loop(exchange.channel().eventLoop());
    this.client = (InetSocketAddress) exchange.channel().remoteAddress();
    loop.onCrash(this::fail);
    exchange.over().thenAccept(this::release);
  }

  InetAddress client() {
    return client.getAddress();
  }

  void begin(Sessions sessions, Grant grant) throws TransferException {
    visit = sessions.visit(grant, exchange.channel(), loop, "an HTTP " + method(), this::fail);
    if (!method().equals("OPTIONS")) {
      path = RequestPaths.decode(exchange.request().uri());
    }
  }

  HttpExchange exchange() {
    return exchange;
  }

  Loop loop() {
    return loop;
  }

  Visit visit() {
    return requireNonNull(visit);
  }

  Endpoint files() {
    return visit().files();
  }

  String method() {
    return exchange.request().method().name();
  }

  FilePath path() {
    return path;
  }

  HttpHeaders headers() {
    return exchange.request().headers();
  }

  HttpHeaders replyHeaders() {
    return replyHeaders;
  }

  /** Whether the request lets its destination be replaced. */
  boolean overwrites() {
    String flag = headers().get("Overwrite", "T");
    if (!flag.equalsIgnoreCase("T") && !flag.equalsIgnoreCase("F")) {
      throw new IllegalArgumentException("the Overwrite header must be T or F");
    }
    return flag.equalsIgnoreCase("T");
  }

  /** Completes when the request is over, and has let go of its files. */
  CompletableFuture<Void> released() {
    return released;
  }

  /** Runs when the request is over, however it ends. */
  void atEnd(Runnable cleanUp) {
    cleanUps.add(cleanUp);
  }

  /** Goes on with an answer, or fails the request, unless the request is over by then. */
  <T> void then(CompletableFuture<T> answer, Step<T> next) {
    loop.when(
        answer,
        value -> {
          try {
            if (!exchange.over().isDone()) {
              next.accept(value);
            }
          } catch (TransferException | IllegalArgumentException why) {
            fail(Failures.from(why));
          }
        },
        this::fail);
  }

  /** Goes on with what the request's path names, or answers 404. */
  void withEntry(Step<FileInfo> next) {
    then(
        files().stat(path), found -> next.accept(found.orElseThrow(() -> Failures.notFound(path))));
  }

  /** Begins a response with the {@link #replyHeaders}. */
  void respond(int code) {
    status = code;
    exchange.respond(code, replyHeaders);
  }

  /** Sends a response without a body. */
  void succeed(int code) {
    if (code != 204 && code != 304) {
      replyHeaders.set("Content-Length", 0);
    }
    respond(code);
    exchange.end();
  }

  void fail(TransferException why) {
    failure = why.code();
    int code = statusOf(why.code());
    if (why.code() == TransferException.Code.INTERNAL) {
      LOG.warn("Cannot answer {} {}", method(), path, why);
    }
    refuse(code, why.getMessage());
  }

  /** Answers with an error; or if a response has begun, cuts it short. */
  void refuse(int code, String reason) {
    refuse(code, reason, new DefaultHttpHeaders());
  }

  void refuse(int code, String reason, HttpHeaders headers) {
    note(reason);
    if (exchange.isResponding()) {
      exchange.abort();
      return;
    }
    status = code;
    if (code == 401) {
      headers.set(
          "WWW-Authenticate",
          "Bearer realm=\"egrid\""
              + (exchange.bearerToken() == null ? "" : ", error=\"invalid_token\""));
    } else if (code == 405) {
      headers.set("Allow", WebDav.METHODS);
    }
    exchange.reply(HttpReply.text(code, reason), headers);
  }

  /** Adds to the request's line in the log. */
  void note(String clause) {
    remark += "; " + clause;
  }

  private static int statusOf(TransferException.Code code) {
    return switch (code) {
      case INVALID -> 400;
      case UNAUTHENTICATED -> 401;
      case PERMISSION_DENIED -> 403;
      case NOT_FOUND -> 404;
      case ALREADY_EXISTS, SOURCE_CHANGED -> 409;
      case BUSY -> 423;
      case INCOMPATIBLE -> 501;
      case UNREACHABLE, CANCELLED, DEADLINE_EXCEEDED -> 503;
      case NO_SPACE -> 507;
      case INTERNAL, CORRUPT, STORAGE -> 500;
    };
  }

  private Optional<TransferException> failureOf(boolean answered) {
    if (answered && status < 400) {
      return Optional.empty();
    }
    TransferException.Code otherwise =
        answered ? TransferException.Code.INVALID : TransferException.Code.CANCELLED;
    return Optional.of(
        new TransferException(
            failure == null ? otherwise : failure,
            (answered ? "answered " + status : "cut short") + remark));
  }

  private void release(boolean answered) {
    cleanUps.forEach(Runnable::run);
    boolean onlyLooks = Set.of("OPTIONS", "HEAD", "PROPFIND").contains(method());
    boolean hasOwnLine = visit != null && visit.endTransfer(failureOf(answered));
    LOG.atLevel(hasOwnLine || onlyLooks || visit == null ? Level.DEBUG : Level.INFO)
        .log(
            "{} with {}: {} {}{}",
            client.getAddress().getHostAddress(),
            visit == null ? "no valid token" : "the token of " + visit.holder() + ", for " + path,
            FilePath.escape(method().getBytes(UTF_8)),
            answered ? status : "cut short",
            remark);
    if (visit == null) {
      released.complete(null);
    } else {
      visit.close().whenComplete((done, failure) -> released.complete(null));
    }
  }
}
