package org.enablegrid.internal.net;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannel;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A server's one port. A connection's first bytes select TLS, a clear protocol or plain HTTP;
 * within TLS, ALPN selects the block protocol or HTTP. Thread-safe; handlers may be registered at
 * any time.
 *
 * <p>A handler is called on the channel's loop and adds to the end of its pipeline, which then
 * receives every byte after the handshake or the magic. Time limits are the handler's from there
 * on, and it tells {@link Strangers#trust} when the connection has shown a token.
 */
public final class Listener implements AutoCloseable {
  public static final String BLOCK_ALPN = "egrid/1";
  public static final int CLEAR_MAGIC = 0xE6474431;

  private final Network network;
  private final @Nullable ServerTls tls;
  private final PortLimits limits;
  private final Strangers strangers;
  private final Duration idleLimit;
  private final Map<Integer, Consumer<Channel>> prefixes = new ConcurrentHashMap<>();
  private final HttpRouter http = new HttpRouter();
  private final Set<Channel> ports = ConcurrentHashMap.newKeySet();
  private final Set<Channel> connections = ConcurrentHashMap.newKeySet();
  private volatile Consumer<Channel> blockProtocol = Channel::close;
  private volatile @Nullable String displacedCongestion;
  private volatile Predicate<InetAddress> admitted = address -> true;
  private volatile Auditor auditor = (call, grant, subject, refusal) -> {};
  private volatile int maxConnections;
  private volatile boolean closed;

  /** Takes over {@code tls} and closes it in the end. Without it, nothing is encrypted. */
  public Listener(Network network, @Nullable ServerTls tls) {
    this(network, tls, PortLimits.ofThisHeap());
  }

  Listener(Network network, @Nullable ServerTls tls, PortLimits limits) {
    this.network = network;
    this.tls = tls;
    this.limits = limits;
    this.idleLimit = limits.idle();
    long startNanos = System.nanoTime();
    this.strangers =
        new Strangers(
            limits.strangerBytes(),
            new CallerRates(() -> (System.nanoTime() - startNanos) / 1_000_000));
    http.route("/health", call -> CompletableFuture.completedFuture(HttpReply.text(200, "ok")));
  }

  /** The listener of a server that does not show it in its public API. */
  public static Listener of(PortOwner owner) {
    return owner.sharedPort.listener();
  }

  /** Reads the files that the server's {@link #of listener} would, but writes none. Blocks. */
  public static void checkFilesOf(PortOwner owner) throws IOException {
    owner.sharedPort.checkFiles();
  }

  /** Passes if this host can listen on the address. The port may be a running server's. */
  public static void checkOwn(InetAddress address) throws IOException {
    try {
      new ServerSocket(0, 1, address).close();
    } catch (IOException e) {
      throw new IOException(
          "cannot listen on "
              + address.getHostAddress()
              + " ("
              + e.getMessage()
              + "); choose another address",
          e);
    }
  }

  /** Closes other addresses' connections before reading a byte. The test must not block. */
  public void admitOnly(Predicate<InetAddress> addresses) {
    admitted = addresses;
  }

  public void auditWith(Auditor next) {
    auditor = next;
  }

  public Auditor auditor() {
    return auditor;
  }

  public Network network() {
    return network;
  }

  /** The site's tokens, or null without TLS. */
  public @Nullable TokenAuthority tokens() {
    return tls == null ? null : tls.tokens();
  }

  /**
   * Takes the connections that negotiate {@link #BLOCK_ALPN}; their pipeline holds the SslHandler.
   */
  public void onBlockProtocol(Consumer<Channel> handler) {
    blockProtocol = handler;
  }

  /** Takes the connections that start with {@link #CLEAR_MAGIC}. */
  public void onClearStream(Consumer<Channel> handler) {
    onPrefix(CLEAR_MAGIC, handler);
  }

  /** Takes the connections that start with four big-endian bytes, which are consumed. */
  public void onPrefix(int magic, Consumer<Channel> handler) {
    prefixes.put(magic, handler);
  }

  /** Answers HTTP requests for exactly this path, encrypted or not. */
  public void route(String path, HttpRoute route) {
    http.route(path, route);
  }

  /** Takes the HTTP requests within TLS whose path has no route. */
  public void onOtherHttps(HttpFiles service) {
    http.onOtherPaths(service);
  }

  /**
   * Starts to accept connections. The wildcard address takes IPv4 and IPv6 alike.
   *
   * @return the bound address, whose port is a free one if 0 was asked for
   * @throws IOException if the address is in use, not this host's, or not permitted
   */
  public InetSocketAddress bind(InetSocketAddress address) throws IOException {
    if (tls != null) {
      tls.warmUp();
    }
    maxConnections = limits.connectionsThatFit(Path.of("/proc/self/limits"));
    ChannelFactory<ServerChannel> sockets = this::newUnpacedSocket;
    ChannelFuture bound =
        new ServerBootstrap()
            .group(network.loops())
            .channelFactory(sockets)
            .option(ChannelOption.SO_REUSEADDR, true)
            .option(ChannelOption.ALLOCATOR, network.allocator())
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    accept(channel);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      IOException failure =
          new BindException(
              "cannot listen on "
                  + address.getHostString()
                  + " port "
                  + address.getPort()
                  + " ("
                  + Network.reason(bound.cause())
                  + "); choose another port or address");
      failure.initCause(bound.cause());
      throw failure;
    }
    ports.add(bound.channel());
    return (InetSocketAddress) bound.channel().localAddress();
  }

  /** Frees the port and closes every connection. The network stays open. */
  @Override
  public void close() {
    closed = true;
    for (Channel port : ports) {
      if (port.isOpen()) {
        ChannelFuture freed = port.close();
        if (!network.inEventLoop()) {
          freed.awaitUninterruptibly(idleLimit.toMillis());
        }
      }
    }
    connections.forEach(Channel::close);
    if (tls != null) {
      tls.close();
    }
  }

  /**
   * A connection that began with BBR stays paced, which spoils packet trains. So where BBR is the
   * host's default, connections inherit Reno from the port, and those that carry files switch back.
   */
  private ServerChannel newUnpacedSocket() {
    ServerChannel socket = network.newServerSocket();
    String congestion = SocketTuner.congestion(socket);
    if (congestion != null
        && congestion.startsWith("bbr")
        && SocketTuner.setCongestion(socket, "reno")) {
      displacedCongestion = congestion;
    }
    return socket;
  }

  private void accept(Channel channel) {
    if (!(channel.remoteAddress() instanceof InetSocketAddress peer
        && admitted.test(peer.getAddress()))) {
      channel.close();
      return;
    }
    connections.add(channel);
    channel.closeFuture().addListener(done -> connections.remove(channel));
    if (closed || (connections.size() > maxConnections && !strangers.displaceOne())) {
      channel.close();
      return;
    }
    network.configure(channel);
    strangers.add(channel);
    channel.pipeline().addLast(new FirstBytes(idleLimit, this::dispatch));
  }

  private void dispatch(Channel channel, ByteBuf firstBytes) {
    int magic = firstBytes.getInt(firstBytes.readerIndex());
    String congestion = displacedCongestion;
    if (congestion != null && (magic == CLEAR_MAGIC || FirstBytes.isTlsHandshake(magic))) {
      SocketTuner.setCongestion(channel, congestion);
    }
    Consumer<Channel> handler = prefixes.get(magic);
    if (handler != null) {
      firstBytes.skipBytes(Integer.BYTES);
      handler.accept(channel);
    } else if (!FirstBytes.isTlsHandshake(magic)) {
      serveHttp(channel);
    } else if (tls != null && Strangers.mayShakeHands(channel)) {
      ChannelHandler handshake = tls.newHandler(channel.alloc(), idleLimit);
      channel
          .pipeline()
          .addLast(new TlsRecords(), handshake, new AlpnSwitch(blockProtocol, this::serveHttp));
    } else {
      channel.close();
    }
  }

  private void serveHttp(Channel channel) {
    HttpConnection.install(channel, http, idleLimit);
  }
}
