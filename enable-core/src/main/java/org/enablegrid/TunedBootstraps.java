package org.enablegrid;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPromise;
import io.netty.channel.FileRegion;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.enablegrid.SocketAdviser.Settings;
import org.enablegrid.internal.net.SocketTuner;
import org.jspecify.annotations.Nullable;

/**
 * {@link TunedSockets} for Netty, and the only public type that names Netty's. On epoll it also
 * chooses the congestion control. A buffer size among the bootstrap's own options stays.
 */
public final class TunedBootstraps {
  private TunedBootstraps() {}

  /**
   * Makes a client's channels take advice before they connect, and report when they close. The
   * first connection to a host is put off by up to ten seconds, or half of the connect timeout; no
   * event loop waits.
   *
   * @param bootstrap one whose handler and options are already set
   * @return the same bootstrap
   */
  public static Bootstrap tune(Enable enable, Bootstrap bootstrap) {
    SocketAdviser adviser = new SocketAdviser(enable, SocketAdviser.DEFAULT_WAIT);
    Map<ChannelOption<?>, Object> options = bootstrap.config().options();
    return bootstrap.handler(
        before(bootstrap.config().handler(), () -> new Tuning(adviser, options)));
  }

  /**
   * Makes a server's accepted channels take what is known of each caller, and report when they
   * close. Callers are never probed.
   *
   * @param bootstrap one whose child handler and child options are already set
   * @return the same bootstrap
   */
  public static ServerBootstrap tune(Enable enable, ServerBootstrap bootstrap) {
    SocketAdviser adviser = new SocketAdviser(enable, Duration.ZERO);
    Map<ChannelOption<?>, Object> options = bootstrap.config().childOptions();
    return bootstrap.childHandler(
        before(bootstrap.config().childHandler(), () -> new Tuning(adviser, options)));
  }

  private static ChannelHandler before(@Nullable ChannelHandler theirs, Supplier<Tuning> ours) {
    if (theirs == null) {
      throw new IllegalArgumentException("the bootstrap has no handler; set it before tuning");
    }
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        // Added last, so that it is nearest the socket even if their handler adds some first.
        channel.pipeline().addLast(theirs).addFirst(ours.get());
      }
    };
  }

  private static final class Tuning extends ChannelDuplexHandler {
    private final SocketAdviser adviser;
    private final Map<ChannelOption<?>, Object> ownOptions;
    private int sendBufferBytes;
    private @Nullable Long connectNanos;
    private @Nullable ConnectionMeter meter;

    Tuning(SocketAdviser adviser, Map<ChannelOption<?>, Object> ownOptions) {
      this.adviser = adviser;
      this.ownOptions = ownOptions;
    }

    @Override
    public void connect(
        ChannelHandlerContext context,
        SocketAddress remote,
        @Nullable SocketAddress local,
        ChannelPromise promise) {
      if (!(remote instanceof InetSocketAddress peer) || peer.isUnresolved()) {
        context.connect(remote, local, promise);
        return;
      }
      adviser
          .beforeConnect(peer.getAddress(), context.channel().config().getConnectTimeoutMillis())
          .exceptionally(noAdvice -> Settings.NONE)
          .thenAcceptAsync(
              settings -> {
                apply(context.channel(), settings);
                connectNanos = System.nanoTime();
                context.connect(remote, local, promise);
              },
              context.executor())
          .exceptionally(
              loopEnded -> {
                promise.tryFailure(loopEnded);
                return null;
              });
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
      Channel channel = context.channel();
      if (channel.localAddress() instanceof InetSocketAddress local
          && channel.remoteAddress() instanceof InetSocketAddress remote) {
        Duration handshake = null;
        if (connectNanos == null) {
          apply(channel, adviser.known(local.getAddress(), remote.getAddress()));
        } else {
          handshake = Duration.ofNanos(System.nanoTime() - connectNanos);
        }
        meter = adviser.meter(local.getAddress(), remote.getAddress(), sendBufferBytes, handshake);
      }
      context.fireChannelActive();
    }

    private void apply(Channel channel, Settings settings) {
      if (!ownOptions.containsKey(ChannelOption.SO_RCVBUF)) {
        SocketTuner.setReceiveBuffer(channel, settings.receiveBufferBytes());
      }
      if (ownOptions.get(ChannelOption.SO_SNDBUF) instanceof Integer own) {
        sendBufferBytes = own;
      } else if (SocketTuner.setSendBuffer(channel, settings.sendBufferBytes())) {
        sendBufferBytes = settings.sendBufferBytes();
      }
      if (settings.congestion() != null) {
        SocketTuner.setCongestion(channel, settings.congestion());
      }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      if (meter != null) {
        meter.received(size(message));
      }
      context.fireChannelRead(message);
    }

    /** A write counts once the socket has taken it, as Netty queues without bound. */
    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
      long bytes = size(message);
      context
          .write(message, promise.unvoid())
          .addListener(
              written -> {
                if (written.isSuccess() && meter != null) {
                  meter.sent(bytes);
                }
              });
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      if (meter != null) {
        meter.close();
      }
      context.fireChannelInactive();
    }

    private static long size(Object message) {
      if (message instanceof FileRegion region) {
        return region.count() - region.transferred();
      }
      return message instanceof ByteBuf bytes ? bytes.readableBytes() : 0;
    }
  }
}
