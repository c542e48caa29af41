package org.enablegrid.internal.net;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.ssl.AbstractSniHandler;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import java.security.KeyPair;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** TLS 1.3 for one host, under a key and certificate that are replaced daily. Thread-safe. */
public final class ServerTls implements AutoCloseable {
  private static final Duration RENEWAL_AGE = Duration.ofDays(1);
  private static final int MAX_HELLO_BYTES = 64 << 10;

  private final Network network;
  private final KeyPair siteKey;
  private final TokenAuthority tokens;
  private final InstantSource clock;
  private final List<String> hostNames;
  private final @Nullable PublicTls publicTls;
  private @Nullable SslContext context;
  private Instant issued = Instant.EPOCH;

  ServerTls(
      Network network,
      KeyPair siteKey,
      TokenAuthority tokens,
      InstantSource clock,
      List<String> hostNames,
      @Nullable PublicTls publicTls) {
    this.hostNames = hostNames;
    this.publicTls = publicTls;
    this.network = network;
    this.siteKey = siteKey;
    this.tokens = tokens;
    this.clock = clock;
  }

  /** Frees native memory once the open connections have ended. */
  @Override
  public synchronized void close() {
    ReferenceCountUtil.release(context);
    context = null;
    if (publicTls != null) {
      publicTls.close();
    }
  }

  TokenAuthority tokens() {
    return tokens;
  }

  /** Issues the first certificate, so that the first client does not wait for it. */
  synchronized void warmUp() {
    currentContext();
    if (publicTls != null) {
      publicTls.warnIfLapsed();
    }
  }

  /**
   * A client that asks for a name of the public certificate gets that. All others get the site's,
   * and so do those that go by a token's pin, as they ask for no name.
   */
  ChannelHandler newHandler(ByteBufAllocator allocator, Duration timeLimit) {
    if (publicTls == null) {
      return handlerFor(null, allocator, timeLimit);
    }
    return new AbstractSniHandler<Boolean>(MAX_HELLO_BYTES, timeLimit.toMillis()) {
      @Override
      protected Future<Boolean> lookup(ChannelHandlerContext context, @Nullable String name) {
        return context.executor().newSucceededFuture(true);
      }

      @Override
      protected void onLookupComplete(
          ChannelHandlerContext context, @Nullable String name, Future<Boolean> done) {
        context.pipeline().replace(this, null, handlerFor(name, allocator, timeLimit));
      }
    };
  }

  private synchronized SslHandler handlerFor(
      @Nullable String name, ByteBufAllocator allocator, Duration timeLimit) {
    SslHandler handler =
        name == null || publicTls == null ? null : publicTls.newHandler(name, allocator);
    if (handler == null) {
      handler = currentContext().newHandler(allocator);
    }
    handler.setHandshakeTimeoutMillis(timeLimit.toMillis());
    return handler;
  }

  private SslContext currentContext() {
    Instant now = clock.instant();
    if (context == null || Duration.between(issued, now).abs().compareTo(RENEWAL_AGE) > 0) {
      KeyPair hostKey = Certificates.newKey();
      SslContextBuilder builder =
          SslContextBuilder.forServer(
                  hostKey.getPrivate(),
                  Certificates.chain(siteKey, hostKey.getPublic(), HostNames.with(hostNames), now))
              // No client is asked for a certificate; this only spares loading the JDK's trust
              // store.
              .trustManager(new PinnedTrust(SitePin.of(siteKey.getPublic()), clock));
      SslContext renewed =
          TlsProfile.build(
              builder, network, Listener.BLOCK_ALPN, ApplicationProtocolNames.HTTP_1_1);
      ReferenceCountUtil.release(context);
      context = renewed;
      issued = now;
    }
    return context;
  }
}
