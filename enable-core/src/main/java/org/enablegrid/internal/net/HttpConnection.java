package org.enablegrid.internal.net;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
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
  /** The longest path of a file, with every byte escaped, and a query. */
  private static final int MAX_LINE_BYTES = 16 << 10;

  /** A third-party copy carries two tokens and a URL. */
  private static final int MAX_HEADER_BYTES = 48 << 10;

  private static final int MAX_PIECE_BYTES = 1 << 20;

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
  private boolean delivering;
  private boolean closing;

  private HttpConnection(Channel channel, Consumer<HttpExchange> service, Duration idleLimit) {
    this.channel = channel;
    this.service = service;
    this.idleNanos = idleLimit.toNanos();
  }

  static void install(Channel channel, Consumer<HttpExchange> service, Duration idleLimit) {
    HttpConnection connection = new HttpConnection(channel, service, idleLimit);
    HttpDecoderConfig limits =
        new HttpDecoderConfig()
            .setMaxInitialLineLength(MAX_LINE_BYTES)
            .setMaxHeaderSize(MAX_HEADER_BYTES)
            .setMaxChunkSize(MAX_PIECE_BYTES);
    channel
        .pipeline()
        .addLast(new HttpResponseEncoder(), new HttpRequestDecoder(limits), connection);
    connection.allow(connection.idleNanos);
    connection.checkDeadline();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (closing) {
      ReferenceCountUtil.release(message);
    } else {
      unread.add((HttpObject) message);
      deliver();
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
        if (request.decoderResult().isSuccess()) {
          service.accept(exchange);
        } else {
          exchange.reply(
              HttpReply.text(400, "this is not an HTTP request that an Enable server can read"));
        }
      }
    } finally {
      ReferenceCountUtil.release(message);
    }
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
