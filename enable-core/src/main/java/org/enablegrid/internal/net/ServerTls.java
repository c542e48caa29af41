package org.enablegrid.internal.net;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.security.KeyPair;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** TLS 1.3 for one host, under a key and certificate that are replaced daily. Thread-safe. */
public final class ServerTls implements AutoCloseable {
  private static final Duration RENEWAL_AGE = Duration.ofDays(1);

  private final Network network;
  private final KeyPair siteKey;
  private final TokenAuthority tokens;
  private final InstantSource clock;
  private @Nullable SslContext context;
  private Instant issued = Instant.EPOCH;

  ServerTls(Network network, KeyPair siteKey, TokenAuthority tokens, InstantSource clock) {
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
  }

  TokenAuthority tokens() {
    return tokens;
  }

  /** Issues the first certificate, so that the first client does not wait for it. */
  synchronized void warmUp() {
    currentContext();
  }

  synchronized SslHandler newHandler(ByteBufAllocator allocator) {
    return currentContext().newHandler(allocator);
  }

  private SslContext currentContext() {
    Instant now = clock.instant();
    if (context == null || Duration.between(issued, now).abs().compareTo(RENEWAL_AGE) > 0) {
      KeyPair hostKey = Certificates.newKey();
      SslContextBuilder builder =
          SslContextBuilder.forServer(
                  hostKey.getPrivate(), Certificates.chain(siteKey, hostKey.getPublic(), now))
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
