package org.enablegrid.internal.net;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the HTTP requests of one connection, one at a time and in order. */
final class HttpConnection extends ChannelInboundHandlerAdapter {
  private static final int MAX_WAITING_REQUESTS = 256;
  private static final int TOO_MANY_REQUESTS = 429;

  /** What a header, or a piece of a body, takes beside its bytes. */
  private static final int OBJECT_BYTES = 128;

  /**
   * A full send buffer wakes its writer only when a third is free, which is slow on a thin path.
   */
  private static final int STALL_IN_IDLE_LIMITS = 4;

  /** Closing on unread input resets the connection, which can cost the client our answer. */
  private static final long LINGER_SECONDS = 2;

  private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);

  private final Channel channel;
  private final Consumer<HttpExchange> service;
  private final long idleNanos;

  /** What has been read and not yet taken. The socket is not read while there is any. */
  private final Queue<HttpObject> unread = new ArrayDeque<>();

  private @Nullable HttpExchange current;
  private @Nullable Future<?> timer;
  private long deadlineNanos;
  private int waitingRequests;
  private boolean delivering;
  private boolean closing;

  private HttpConnection(Channel channel, Consumer<HttpExchange> service, Duration idleLimit) {
    this.channel = channel;
    this.service = service;
    this.idleNanos = idleLimit.toNanos();
  }

  static void install(Channel channel, Consumer<HttpExchange> service, Duration idleLimit) {
    HttpConnection connection = new HttpConnection(channel, service, idleLimit);

    channel.pipeline().addLast(new HttpResponseEncoder(), new BoundedRequestDecoder(), connection);
    connection.allow(connection.idleNanos);
    connection.checkDeadline();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (closing) {
      ReferenceCountUtil.release(message);
      return;
    }
    unread.add((HttpObject) message);
    if (message instanceof HttpRequest && ++waitingRequests > MAX_WAITING_REQUESTS) {
      stopReading();
      channel.close();
      return;
    }
    deliver();
    Strangers.Stranger stranger = unread.isEmpty() ? null : Strangers.of(channel);
    if (stranger != null) {
      int headers = message instanceof HttpRequest request ? request.headers().size() : 0;
      stranger.holds(OBJECT_BYTES * (1L + headers));
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    stopReading();
    if (timer != null) {
      timer.cancel(false);
    }
    if (current != null) {
      current.abort();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("Lost the HTTP client {}", channel.remoteAddress(), cause);
    channel.close();
  }

  /** Hands on as much as the current exchange takes. */
  void deliver() {
    if (delivering) {
      return;
    }
    delivering = true;
    try {
      while (!unread.isEmpty() && (current == null || current.takesContent())) {
        HttpObject next = unread.remove();
        if (current != null) {
          current.content((HttpContent) next);
        } else {
          begin(next);
        }
      }
      channel.config().setAutoRead(unread.isEmpty());
    } finally {
      delivering = false;
    }
  }

  private void begin(HttpObject message) {
    try {
      if (message instanceof HttpRequest request) {
        HttpExchange exchange = new HttpExchange(this, channel, request);
        current = exchange;
        waitingRequests--;
        if (request.decoderResult().isFailure()) {
          exchange.reply(BoundedRequestDecoder.refusal(request.decoderResult().cause()));
        } else if (isWithinRate(exchange)) {
          service.accept(exchange);
        } else {
          exchange.reply(
              HttpReply.text(
                      TOO_MANY_REQUESTS,
                      "too many requests without a token come from this address; slow down")
                  .with("Retry-After", "1"));
        }
      }
    } finally {
      ReferenceCountUtil.release(message);
    }
  }

  private boolean isWithinRate(HttpExchange exchange) {
    Strangers.Stranger stranger = Strangers.of(channel);
    return stranger == null || showsToken(exchange) || stranger.mayAsk();
  }

  private static boolean showsToken(HttpExchange exchange) {
    return exchange.isEncrypted() && exchange.bearerToken() != null;
  }

  /**
   * Counts a response, and returns whether another request may follow it. A token that was not
   * found valid ends its connection, so each try costs one of the caller's handshakes.
   */
  boolean responds(HttpExchange exchange, int status) {
    Strangers.Stranger stranger = Strangers.of(channel);
    if (stranger != null && status >= 400 && status < 500 && status != TOO_MANY_REQUESTS) {
      stranger.wasRefused();
    }
    return stranger == null || (status != TOO_MANY_REQUESTS && !showsToken(exchange));
  }

  /** The response is written. What is left of a short body is dropped before the next request. */
  void ended(boolean keepAlive, boolean bodyMayFollow) {
    current = null;
    if (keepAlive) {
      allow(idleNanos);
      deliver();
      return;
    }
    stopReading();
    if (bodyMayFollow) {
      channel.config().setAutoRead(true);
      channel.eventLoop().schedule(() -> channel.close(), LINGER_SECONDS, SECONDS);
    } else {
      channel.close();
    }
  }

  private void stopReading() {
    closing = true;
    unread.forEach(ReferenceCountUtil::release);
    unread.clear();
  }

  /** Only an exchange's own progress counts, so a trickle of headers holds no connection. */
  void progressed() {
    allow(STALL_IN_IDLE_LIMITS * idleNanos);
  }

  private void allow(long nanos) {
    deadlineNanos = System.nanoTime() + nanos;
  }

  private void checkDeadline() {
    boolean awaitsClient = current == null || current.awaitsClient();
    long leftNanos = awaitsClient ? deadlineNanos - System.nanoTime() : idleNanos;
    if (leftNanos <= 0) {
      channel.close();
    } else if (channel.isOpen()) {
      timer =
          channel
              .eventLoop()
              .schedule(this::checkDeadline, Math.min(leftNanos, idleNanos), NANOSECONDS);
    }
  }
}
