package org.enablegrid.transfer.internal.remote.http;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import org.enablegrid.internal.net.SocketTuner;
import org.enablegrid.internal.net.TcpInfo;
import org.enablegrid.internal.net.WakeThreshold;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** One HTTP/1.1 connection, with one exchange at a time. Lives on its channel's loop. */
final class Connection extends SimpleChannelInboundHandler<HttpObject> {
  private static final int MAX_HEADER_BYTES = 64 << 10;
  private static final int MAX_CHUNK_BYTES = 1 << 20;
  private static final long WATCH_EVERY_NANOS = 1_000_000_000;

  /** Hears of one exchange, which is over after {@link #ended} or {@link #broke}. */
  interface Listener {
    /** The server has said {@code 100 Continue}. */
    default void mayContinue() {}

    void head(HttpResponse response) throws TransferException;

    void content(ByteBuf bytes) throws TransferException;

    /** The reply is whole. A reusable connection can take another request. */
    void ended(boolean reusable);

    /** The connection is gone. It was stale if the server had merely closed it while idle. */
    void broke(TransferException failure, boolean stale);
  }

  private final Url server;
  private final WakeThreshold wake = new WakeThreshold();
  private final DeadPath deadPath = new DeadPath(System.nanoTime());
  private @Nullable Channel channel;
  private @Nullable Listener listener;
  private Duration patience = Duration.ZERO;
  private long activeAtNanos;
  private long dueBytes;
  private int exchanges;
  private int unsentWrites;
  private boolean sending;
  private boolean answered;
  private boolean interim;
  private boolean keepAlive;

  Connection(Url server) {
    this.server = server;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    channel = context.channel();
    context.pipeline().addFirst(newCodec());
    SocketTuner.setKeepAliveLimit(context.channel(), DeadPath.SECONDS);
    watch();
  }

  private static HttpClientCodec newCodec() {
    return new HttpClientCodec(
        new HttpDecoderConfig().setMaxHeaderSize(MAX_HEADER_BYTES).setMaxChunkSize(MAX_CHUNK_BYTES),
        false,
        false);
  }

  /** After a proxy's tunnel has opened. */
  void startAfresh() {
    channel().pipeline().replace(HttpClientCodec.class, "tunnelled", newCodec());
    exchanges = 0;
  }

  Channel channel() {
    return requireNonNull(channel);
  }

  /** Safe from any thread. */
  void execute(Runnable task) {
    channel().eventLoop().execute(task);
  }

  /** A request that is not a {@link FullHttpRequest} goes on with {@link #write}. */
  void send(HttpRequest request, Duration silence, Listener next) {
    listener = next;
    patience = silence;
    answered = false;
    exchanges++;
    if (channel().isActive()) {
      write(request);
    } else {
      fail(new ClosedChannelException());
    }
  }

  ChannelFuture write(HttpObject part) {
    sending = !(part instanceof LastHttpContent);
    activeAtNanos = unsentWrites++ == 0 ? System.nanoTime() : activeAtNanos;
    // A failed write is followed by the server's reason, or by the end of the connection.
    return channel()
        .writeAndFlush(part)
        .addListener(
            written -> {
              unsentWrites--;
              activeAtNanos = System.nanoTime();
            });
  }

  boolean serves(Listener candidate) {
    return candidate.equals(listener);
  }

  void setReading(boolean reading) {
    activeAtNanos = System.nanoTime();
    channel().config().setAutoRead(reading);
  }

  /** Closes, and tells nobody. */
  void abandon() {
    listener = null;
    // Past the TLS handler, whose farewell would wait behind all that is unsent.
    ChannelHandlerContext first = channel().pipeline().firstContext();
    if (first != null) {
      first.close();
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject part)
      throws TransferException {
    activeAtNanos = System.nanoTime();
    Throwable malformed = part.decoderResult().cause();
    if (listener == null) {
      abandon();
    } else if (malformed instanceof PrematureChannelClosureException) {
      fail(new ClosedChannelException());
    } else if (malformed != null) {
      throw new TransferException(
          TransferException.Code.INCOMPATIBLE,
          server.host() + " does not answer with HTTP; check the port and the scheme");
    } else if (part instanceof HttpResponse response) {
      readHead(response, listener);
    } else if (part instanceof HttpContent content && !interim) {
      readContent(content, listener);
    }
  }

  private void readHead(HttpResponse response, Listener to) throws TransferException {
    answered = true;
    interim = response.status().codeClass() == HttpStatusClass.INFORMATIONAL;
    if (!interim) {
      keepAlive = HttpUtil.isKeepAlive(response) && !sending;
      dueBytes =
          HttpUtil.isTransferEncodingChunked(response)
              ? 0
              : HttpUtil.getContentLength(response, 0L);
      to.head(response);
    } else if (response.status().equals(HttpResponseStatus.CONTINUE)) {
      to.mayContinue();
    }
  }

  private void readContent(HttpContent content, Listener to) throws TransferException {
    int bytes = content.content().readableBytes();
    wake.received(bytes);
    dueBytes = content instanceof LastHttpContent ? 0 : dueBytes - bytes;
    if (bytes > 0) {
      to.content(content.content());
    }
    if (content instanceof LastHttpContent && serves(to)) {
      listener = null;
      setReading(true);
      to.ended(keepAlive && channel().isActive());
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    wake.expect(context.channel(), dueBytes);
  }

  /** Silence counts only while it is the server's turn. */
  private void watch() {
    boolean ourTurn = !channel().config().isAutoRead() || (sending && unsentWrites == 0);
    if (listener != null && !ourTurn && System.nanoTime() - activeAtNanos > patience.toNanos()) {
      answered = true;
      fail(new IOException("it was silent for " + patience.toSeconds() + " s"));
    }
    TcpInfo tcp = SocketTuner.tcpInfo(channel());
    if (tcp != null
        && deadPath.isShownBy(tcp.unackedSegments(), tcp.bytesAcked(), System.nanoTime())) {
      answered = true;
      fail(new IOException("it acknowledged nothing for " + DeadPath.SECONDS + " s"));
    }
    if (channel().isOpen()) {
      channel().eventLoop().schedule(this::watch, WATCH_EVERY_NANOS, NANOSECONDS);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    fail(new ClosedChannelException());
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    fail(cause);
  }

  private void fail(Throwable cause) {
    Listener last = listener;
    abandon();
    if (last != null) {
      last.broke(Refusals.broken(server, cause), exchanges > 1 && !answered);
    }
  }
}
