package org.enablegrid.internal.net;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.OpenSsl;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The event loops, buffers and transport that a client or a server runs on. Thread-safe. Nothing is
 * loaded, opened or started before its first use, and all threads are daemons.
 */
public final class Network implements AutoCloseable {
  /** RFC 8305's Connection Attempt Delay. */
  public static final long HEAD_START_MILLIS = 250;

  private static final int MAX_LOOPS = 16;
  private static final int STOP_TIMEOUT_SECONDS = 5;
  private static final int PAGE_BYTES = 8192;
  private static final int CHUNK_ORDER = 9; // 8 KiB << 9: buffers of up to 4 MiB are pooled.
  private static final int SMALL_CACHE_BUFFERS = 256;
  private static final int NORMAL_CACHE_BUFFERS = 64;

  private final String threadName;
  private final boolean allowNative;
  private final int loopCount = Math.min(MAX_LOOPS, Runtime.getRuntime().availableProcessors());
  private @Nullable EventLoopGroup loops;
  private @Nullable ByteBufAllocator allocator;
  private @Nullable ExecutorService resolver;
  private boolean closed;

  /** With {@code allowNative}, epoll and BoringSSL are used where they are present. */
  public Network(String threadName, boolean allowNative) {
    this.threadName = threadName;
    this.allowNative = allowNative;
  }

  /** One loop per core, at most 16. Once this network is closed they reject all work. */
  public synchronized EventLoopGroup loops() {
    if (loops == null) {
      loops = newLoops(new DefaultThreadFactory(threadName, true));
      if (closed) {
        loops.shutdownGracefully(0, STOP_TIMEOUT_SECONDS, TimeUnit.SECONDS);
      }
    }
    return loops;
  }

  /** Netty 4.1, which Spring Boot 3 picks, lacks what replaces these classes. */
  @SuppressWarnings("deprecation")
  private EventLoopGroup newLoops(ThreadFactory threads) {
    return isNative()
        ? new EpollEventLoopGroup(loopCount, threads)
        : new NioEventLoopGroup(loopCount, threads);
  }

  /** The pool of direct buffers that every channel of this network uses. */
  public synchronized ByteBufAllocator allocator() {
    if (allocator == null) {
      allocator =
          new PooledByteBufAllocator(
              true,
              loopCount,
              loopCount,
              PAGE_BYTES,
              CHUNK_ORDER,
              SMALL_CACHE_BUFFERS,
              NORMAL_CACHE_BUFFERS,
              false);
    }
    return allocator;
  }

  /** Whether sockets use epoll, which congestion control, pacing and TCP_INFO need. */
  public boolean isNative() {
    return allowNative && Epoll.isAvailable();
  }

  /**
   * Connects to the first of a host's addresses that answers (RFC 8305). The initializer is added
   * to that channel alone, on its loop, when it is active and before anything is read; it then sees
   * {@code channelActive} too. Cancelling the result abandons the attempts.
   *
   * @param timeout covers the name's lookup and all attempts
   * @return fails with an {@link IOException} if the host is unknown, refuses or stays silent
   */
  public CompletableFuture<Connected> connect(
      HostPort peer, Duration timeout, ChannelHandler initializer) {
    Dial dial = new Dial(this, peer, channel -> {}, initializer);
    return dial.start(timeout, () -> blockingThreads().execute(dial::resolve));
  }

  /** Connects to one address, after {@code beforeConnect} has set the socket's options. */
  public CompletableFuture<Connected> connect(
      InetSocketAddress address,
      Duration timeout,
      Consumer<Channel> beforeConnect,
      ChannelHandler initializer) {
    HostPort peer = new HostPort(address.getHostString(), address.getPort());
    Dial dial = new Dial(this, peer, beforeConnect, initializer);
    return dial.start(timeout, () -> dial.race(List.of(address)));
  }

  /** As the first {@code connect}, among addresses that the caller has looked up. */
  public CompletableFuture<Connected> connect(
      HostPort peer,
      List<InetAddress> addresses,
      Duration timeout,
      Consumer<Channel> beforeConnect,
      ChannelHandler initializer) {
    Dial dial = new Dial(this, peer, beforeConnect, initializer);
    return dial.start(timeout, () -> dial.race(inDialOrder(addresses, peer.port())));
  }

  /** The order in which a host's addresses are tried: the families take turns. */
  public static List<InetSocketAddress> inDialOrder(List<InetAddress> addresses, int port) {
    return Dial.alternateFamilies(addresses.toArray(InetAddress[]::new), port);
  }

  /** Closes every channel and stops the loops. Waits for that, unless called from one of them. */
  @Override
  public void close() {
    EventLoopGroup started;
    synchronized (this) {
      closed = true;
      started = loops;
      if (resolver != null) {
        resolver.shutdownNow();
      }
    }
    if (started == null) {
      return;
    }
    started.shutdownGracefully(0, STOP_TIMEOUT_SECONDS, TimeUnit.SECONDS);
    try {
      if (!inEventLoop()) {
        started.awaitTermination(STOP_TIMEOUT_SECONDS, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Whether the calling thread is one of the loops, and so must not wait for them. */
  boolean inEventLoop() {
    for (EventExecutor loop : loops()) {
      if (loop.inEventLoop()) {
        return true;
      }
    }
    return false;
  }

  /** The system's own words for a failure, without the call and address that Netty adds. */
  static String reason(Throwable failure) {
    Throwable plain = Objects.requireNonNullElse(failure.getCause(), failure);
    String message = Objects.requireNonNullElse(plain.getMessage(), "the address is unknown");
    return message.substring(message.lastIndexOf(':') + 1).strip();
  }

  boolean hasNativeTls() {
    return allowNative && OpenSsl.isAvailable();
  }

  Channel newSocket() {
    Channel socket = isNative() ? new EpollSocketChannel() : new NioSocketChannel();
    configure(socket);
    return socket;
  }

  ServerChannel newServerSocket() {
    return isNative() ? new EpollServerSocketChannel() : new NioServerSocketChannel();
  }

  /** What dialled and accepted sockets share. Their kernel buffers are left to autotuning. */
  void configure(Channel socket) {
    ChannelConfig config = socket.config();
    config.setAllocator(allocator());
    config.setRecvByteBufAllocator(new ReadBuffers());
    config.setOption(ChannelOption.TCP_NODELAY, true);
    config.setOption(ChannelOption.SO_KEEPALIVE, true);
  }

  /** For what must not run on a loop, such as a look-up. */
  synchronized Executor blockingThreads() {
    if (closed) {
      throw new RejectedExecutionException("the network is closed");
    }
    if (resolver == null) {
      resolver = Executors.newCachedThreadPool(new DefaultThreadFactory(threadName + "-dns", true));
    }
    return resolver;
  }
}
