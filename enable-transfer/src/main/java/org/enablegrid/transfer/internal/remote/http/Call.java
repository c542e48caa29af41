package org.enablegrid.transfer.internal.remote.http;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.remote.foreign.RangeReader;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * One request, through its redirects and the waits that a server asks for. Each try runs on its
 * connection's thread, and one try ends before the next begins.
 */
final class Call implements Connection.Listener, RangeReader.Fetch {
  private static final int MOST_REDIRECTS = 10;
  private static final int MOST_STALE_CONNECTIONS = 4;
  private static final int MOST_UNASKED_WAITS = 4;
  private static final Duration FIRST_WAIT = Duration.ofMillis(250);

  /** Up to this, reading a body that nobody wants is cheaper than a new connection. */
  private static final long MOST_DRAINED_BYTES = 64 << 10;

  /** A door may need this long to find a data node. Some servers never say "continue". */
  private static final long CONTINUE_PATIENCE_NANOS = 10_000_000_000L;

  /** Called on any thread, by one at a time. */
  interface Handler {
    /** Returns whether the body is wanted. */
    boolean head(Reply reply) throws TransferException;

    /** Returns false to pause until {@link Call#resume}. */
    boolean content(ByteBuf bytes) throws TransferException;

    void ended();

    void failed(TransferException failure);
  }

  private final HttpSession session;
  private final Request request;
  private final Handler handler;
  private volatile @Nullable Connection connection;
  private volatile boolean over;
  private Url url;
  private Runnable afterReply = () -> {};
  private Duration waited = Duration.ZERO;
  private int redirects;
  private int staleConnections;
  private int waits;
  private long drainedBytes;
  private boolean bodyWanted;
  private boolean replied;
  private boolean expects;
  private boolean contentStarted;

  Call(HttpSession session, Request request, Handler handler) {
    this.session = session;
    this.request = request;
    this.handler = handler;
    this.url = session.urlOf(request);
  }

  void start() {
    session
        .whenWelcome()
        .thenCompose(
            token ->
                over
                    ? new CompletableFuture<Void>()
                    : session
                        .connections
                        .take(url)
                        .thenAccept(taken -> taken.execute(() -> send(taken, token))))
        .exceptionally(
            thrown -> {
              fail(Failures.from(thrown));
              return null;
            });
  }

  private void send(Connection taken, String token) {
    connection = taken;
    if (over) {
      session.connections.giveBack(url, taken);
      return;
    }
    replied = false;
    drainedBytes = 0;
    HttpRequest message;
    try {
      message = session.message(request, url, token);
    } catch (IllegalArgumentException malformed) {
      taken.abandon();
      fail(Failures.from(malformed));
      return;
    }
    if (request.content != null) {
      expects = HttpUtil.is100ContinueExpected(message);
      taken
          .channel()
          .eventLoop()
          .schedule(
              () -> continueUnasked(taken), expects ? CONTINUE_PATIENCE_NANOS : 0, NANOSECONDS);
    }
    taken.send(message, request.patience, this);
  }

  private void continueUnasked(Connection waiting) {
    if (waiting.serves(this) && !contentStarted && !replied) {
      session.expectNoContinue();
      mayContinue();
    }
  }

  @Override
  public void mayContinue() {
    if (request.content != null && !contentStarted && !over) {
      contentStarted = true;
      request.content.start(requireNonNull(connection));
    }
  }

  @Override
  public void head(HttpResponse response) throws TransferException {
    Reply reply =
        new Reply(request, url, response.status().code(), response.headers(), new byte[0]);
    session.heard(reply);
    bodyWanted = false;
    if (contentStarted || !arrangeAnotherTry(reply)) {
      afterReply = this::finish;
      bodyWanted = handler.head(reply);
    }
    replied = true;
  }

  private boolean arrangeAnotherTry(Reply reply) throws TransferException {
    afterReply = this::start;
    if (reply.status() == 417 && expects) {
      session.expectNoContinue();
      return true;
    }
    if (reply.status() == 429 || reply.status() == 503) {
      return arrangeWait(reply);
    }
    boolean reads = request.method.equals(HttpMethod.GET) || request.method.equals(HttpMethod.HEAD);
    if (!reply.isRedirect()
        || (reply.status() == 303 && !reads)
        || (request.method.equals(HttpMethod.HEAD) && reply.addsSlash())) {
      return false;
    }
    Url next = redirected(reply);
    afterReply =
        () -> {
          url = next;
          start();
        };
    return true;
  }

  private Url redirected(Reply reply) throws TransferException {
    String who = session.locate(request) + ": " + url.authority() + " redirects ";
    if (++redirects > MOST_REDIRECTS) {
      throw new TransferException(
          TransferException.Code.INVALID,
          who + "more than " + MOST_REDIRECTS + " times; check the URL");
    }
    Url next;
    try {
      next = url.resolve(reply.header("Location"));
    } catch (IllegalArgumentException malformed) {
      throw new TransferException(
          TransferException.Code.INVALID,
          who + "to something other than a URL of HTTP; check the URL");
    }
    if (!next.secure() && !session.allowsClearText()) {
      throw new TransferException(
          TransferException.Code.INCOMPATIBLE,
          who + "to " + next.origin() + ", which is not encrypted; allow that with --no-encrypt");
    }
    return next;
  }

  /** A range that is turned away without a time is its reader's sign of too many connections. */
  private boolean arrangeWait(Reply reply) throws TransferException {
    Optional<Duration> asked = reply.retryAfter();
    if (asked.isEmpty() && (request.headers.contains("Range") || waits >= MOST_UNASKED_WAITS)) {
      return false;
    }
    Duration wait =
        Collections.max(
            List.of(
                FIRST_WAIT,
                asked.orElse(FIRST_WAIT.multipliedBy(1L << Math.min(waits, MOST_UNASKED_WAITS)))));
    waits++;
    waited = waited.plus(wait);
    if (waited.compareTo(session.longestWait()) > 0) {
      throw new TransferException(
          TransferException.Code.BUSY,
          session.locate(request)
              + ": "
              + url.authority()
              + " is busy, and asks us to wait for "
              + waited.toSeconds()
              + " s in all; try again later, or allow more time with --retry-for");
    }
    session.leaveAlone(wait);
    return true;
  }

  @Override
  public void content(ByteBuf bytes) throws TransferException {
    Connection current = requireNonNull(connection);
    if (bodyWanted) {
      if (!handler.content(bytes)) {
        current.setReading(false);
      }
      return;
    }
    drainedBytes += bytes.readableBytes();
    if (drainedBytes > MOST_DRAINED_BYTES) {
      ended(false);
    }
  }

  @Override
  public void ended(boolean reusable) {
    Connection used = requireNonNull(connection);
    if (reusable) {
      session.connections.giveBack(url, used);
    } else {
      used.abandon();
    }
    afterReply.run();
  }

  @Override
  public void broke(TransferException failure, boolean stale) {
    if (stale && !contentStarted && ++staleConnections <= MOST_STALE_CONNECTIONS) {
      start();
    } else if (replied && !bodyWanted) {
      afterReply.run();
    } else {
      fail(failure);
    }
  }

  private void finish() {
    if (!over) {
      over = true;
      handler.ended();
    }
  }

  private void fail(TransferException failure) {
    if (!over) {
      over = true;
      handler.failed(failure);
    }
  }

  @Override
  public void resume() {
    ifUnderWay(current -> current.setReading(true));
  }

  @Override
  public void cancel() {
    over = true;
    ifUnderWay(Connection::abandon);
  }

  private void ifUnderWay(Consumer<Connection> action) {
    Connection current = connection;
    if (current != null) {
      current.execute(
          () -> {
            if (current.serves(this)) {
              action.accept(current);
            }
          });
    }
  }
}
