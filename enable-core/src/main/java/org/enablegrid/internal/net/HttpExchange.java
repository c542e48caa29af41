package org.enablegrid.internal.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslHandler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Date;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request and its response, whose bodies may be of any length. It lives on its channel's
 * loop. Once it is over, calls do nothing.
 */
public final class HttpExchange {
  /** The most that {@link #receiveWhole} takes. */
  private static final int MAX_SHORT_BODY_BYTES = 64 * 1024;

  private static final String BEARER = "Bearer ";

  /** Takes a request's body. */
  public interface Body {
    /** The bytes are only lent. */
    void piece(ByteBuf bytes);

    /** All that the request announced has come. A body that is cut short never ends. */
    void ended();
  }

  private final HttpConnection connection;
  private final Channel channel;
  private final HttpRequest request;
  private final CompletableFuture<Boolean> over = new CompletableFuture<>();

  private @Nullable Body body;
  private boolean paused;
  private boolean awaitsContinue;
  private boolean received;
  private boolean responding;
  private boolean ending;
  private boolean keepAlive;
  private int writesUnderWay;

  HttpExchange(HttpConnection connection, Channel channel, HttpRequest request) {
    this.connection = connection;
    this.channel = channel;
    this.request = request;
    this.awaitsContinue = HttpUtil.is100ContinueExpected(request);
  }

  public HttpRequest request() {
    return request;
  }

  public Channel channel() {
    return channel;
  }

  public boolean isEncrypted() {
    return channel.pipeline().get(SslHandler.class) != null;
  }

  public @Nullable String bearerToken() {
    String authorization = request.headers().get(HttpHeaderNames.AUTHORIZATION, "");
    return authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? authorization.substring(BEARER.length()).strip()
        : null;
  }

  /** Completes on the loop, with whether the whole response was written. */
  public CompletableFuture<Boolean> over() {
    return over;
  }

  /** Whether the response's head has gone, after which only {@link #abort} can show a failure. */
  public boolean isResponding() {
    return responding;
  }

  /** The length of the request's body; -1 if it comes in chunks. */
  public long bodyBytes() {
    return HttpUtil.isTransferEncodingChunked(request)
        ? -1
        : HttpUtil.getContentLength(request, 0L);
  }

  /** Starts to read the body, and tells a client that is waiting to send it. */
  public void receive(Body reader) {
    body = reader;
    if (received) {
      reader.ended();
      return;
    }
    if (awaitsContinue && !responding) {
      awaitsContinue = false;
      channel.writeAndFlush(
          new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
    }
    resume();
  }

  /** Reads a body of up to 64 KiB, and answers 413 to a longer one. */
  public void receiveWhole(Consumer<byte[]> reader) {
    if (bodyBytes() > MAX_SHORT_BODY_BYTES) {
      refuseLongBody();
    } else {
      receive(new ShortBody(reader));
    }
  }

  /** Takes no more of the body for now, so that TCP's window closes. */
  public void pause() {
    paused = true;
  }

  public void resume() {
    paused = false;
    if (!over.isDone()) {
      connection.progressed();
      connection.deliver();
    }
  }

  /** Sends a whole response. */
  public void reply(HttpReply reply) {
    reply(reply, EmptyHttpHeaders.INSTANCE);
  }

  public void reply(HttpReply reply, HttpHeaders headers) {
    if (responding) {
      return;
    }
    HttpHeaders all = new DefaultHttpHeaders().add(headers);
    reply.headers().forEach(all::set);
    all.set("Content-Type", reply.contentType()).set("Content-Length", reply.body().remaining());
    respond(reply.status(), all);
    end(
        request.method().equals(HttpMethod.HEAD)
            ? Unpooled.EMPTY_BUFFER
            : Unpooled.wrappedBuffer(reply.body()));
  }

  /** Begins the response. Without a Content-Length, its body goes in chunks. */
  public void respond(int status, HttpHeaders headers) {
    if (responding || over.isDone()) {
      return;
    }
    responding = true;
    HttpResponse head =
        new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), headers);
    boolean delimited = HttpUtil.isContentLengthSet(head) || status == 204 || status == 304;
    if (!delimited && request.protocolVersion().equals(HttpVersion.HTTP_1_1)) {
      headers.set("Transfer-Encoding", "chunked");
      delimited = true;
    }
    keepAlive =
        connection.responds(this, status)
            && delimited
            && request.decoderResult().isSuccess()
            && HttpUtil.isKeepAlive(request)
            && (received || (!awaitsContinue && !hasLongBody()));
    HttpUtil.setKeepAlive(
        headers, keepAlive ? request.protocolVersion() : HttpVersion.HTTP_1_1, keepAlive);
    headers.set("Date", DateFormatter.format(Date.from(Instant.now())));
    channel.write(head);
  }

  /** Takes over a piece of the response's body. The result says when the kernel has it. */
  public ChannelFuture write(ByteBuf bytes) {
    return send(new DefaultHttpContent(bytes));
  }

  /** Ends the response. */
  public void end() {
    end(Unpooled.EMPTY_BUFFER);
  }

  /** Closes the connection, which is how a client learns that a response is incomplete. */
  public void abort() {
    if (over.complete(false)) {
      channel.close();
    }
  }

  private void end(ByteBuf lastBytes) {
    ChannelFuture written = send(new DefaultLastHttpContent(lastBytes));
    ending = true;
    written.addListener(
        done -> {
          if (done.isSuccess() && over.complete(true)) {
            connection.ended(keepAlive, !received && !awaitsContinue && hasBody());
          }
        });
  }

  private ChannelFuture send(HttpContent content) {
    if (ending || over.isDone()) {
      content.release();
      return channel.newFailedFuture(new IOException("the response is over"));
    }
    if (writesUnderWay++ == 0) {
      connection.progressed();
    }
    return channel
        .writeAndFlush(content)
        .addListener(
            written -> {
              writesUnderWay--;
              connection.progressed();
              if (!written.isSuccess()) {
                abort();
              }
            });
  }

  private boolean hasBody() {
    return request.decoderResult().isSuccess() && bodyBytes() != 0;
  }

  private boolean hasLongBody() {
    return request.decoderResult().isSuccess()
        && (bodyBytes() < 0 || bodyBytes() > MAX_SHORT_BODY_BYTES);
  }

  private void refuseLongBody() {
    reply(HttpReply.text(413, "the request's body is over " + MAX_SHORT_BODY_BYTES + " bytes"));
  }

  /** The empty end of a request without a body is taken at once, so that a close is noticed. */
  boolean takesContent() {
    return !received
        && !over.isDone()
        && (responding || (body != null && !paused) || bodyBytes() == 0);
  }

  boolean awaitsClient() {
    return writesUnderWay > 0 || (body != null && !paused && !received && !responding);
  }

  void content(HttpContent content) {
    try {
      if (content.decoderResult().isFailure()) {
        abort();
        return;
      }
      received = content instanceof LastHttpContent;
      Body reader = body;
      if (reader != null && !responding && !over.isDone()) {
        if (!(reader instanceof ShortBody)) {
          connection.progressed();
        }
        reader.piece(content.content());
        if (received && !responding) {
          reader.ended();
        }
      }
    } finally {
      content.release();
    }
  }

  private final class ShortBody implements Body {
    private final ByteArrayOutputStream whole = new ByteArrayOutputStream();
    private final Consumer<byte[]> reader;

    ShortBody(Consumer<byte[]> reader) {
      this.reader = reader;
    }

    @Override
    public void piece(ByteBuf bytes) {
      if (whole.size() + bytes.readableBytes() > MAX_SHORT_BODY_BYTES) {
        refuseLongBody();
      } else {
        whole.writeBytes(ByteBufUtil.getBytes(bytes));
      }
    }

    @Override
    public void ended() {
      reader.accept(whole.toByteArray());
    }
  }
}
