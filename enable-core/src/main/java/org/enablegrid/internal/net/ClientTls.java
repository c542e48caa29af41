package org.enablegrid.internal.net;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.security.cert.CertificateException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

/** Whom a client trusts, and the TLS sessions that it can resume. Thread-safe. */
public abstract sealed class ClientTls implements AutoCloseable {
  /** Leaves room for several retransmissions on a long, lossy path. */
  private static final long HANDSHAKE_TIMEOUT_MILLIS = 30_000;

  private ClientTls() {}

  /** Trusts only hosts certified by the site key that the token pins, whatever their names. */
  public static ClientTls pinned(Network network, Token token) {
    JdkTlsPreload.start();
    return new Pinned(network, new PinnedTrust(token.pin(), InstantSource.system()));
  }

  /** Trusts what the caller's context does, and checks host names. */
  public static ClientTls trusting(SSLContext context) {
    return new Trusting(context);
  }

  /** Whether a handshake failed because the peer's certificate was refused. No retry cures that. */
  public static boolean isUntrusted(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException) {
        return true;
      }
    }
    return false;
  }

  /** A handler for one connection. It must be added to a pipeline, which frees it in the end. */
  public final SslHandler newHandler(ByteBufAllocator allocator, HostPort peer, String alpn) {
    SslHandler handler = create(allocator, peer, alpn);
    handler.setHandshakeTimeoutMillis(HANDSHAKE_TIMEOUT_MILLIS);
    return handler;
  }

  /** Does the slow part of the first {@link #newHandler} now, say while TCP connects. */
  public void warmUp(String alpn) {}

  /** Frees native memory once the open connections have ended. */
  @Override
  public void close() {}

  abstract SslHandler create(ByteBufAllocator allocator, HostPort peer, String alpn);

  private static final class Pinned extends ClientTls {
    private final Network network;
    private final PinnedTrust trust;
    private final Map<String, SslContext> contextsByAlpn = new HashMap<>();
    private boolean closed;

    Pinned(Network network, PinnedTrust trust) {
      this.network = network;
      this.trust = trust;
    }

    @Override
    public synchronized void warmUp(String alpn) {
      if (!closed) {
        context(alpn);
      }
    }

    @Override
    public synchronized void close() {
      closed = true;
      for (SslContext context : contextsByAlpn.values()) {
        ReferenceCountUtil.release(context);
      }
      contextsByAlpn.clear();
    }

    @Override
    synchronized SslHandler create(ByteBufAllocator allocator, HostPort peer, String alpn) {
      if (closed) {
        throw new IllegalStateException("this client's TLS is closed");
      }
      // Without a dot the name only finds a session to resume. Sent as SNI, it could bring us a
      // public CA's certificate in place of the site's.
      return context(alpn).newHandler(allocator, peer.host().replace('.', '_'), peer.port());
    }

    private SslContext context(String alpn) {
      return contextsByAlpn.computeIfAbsent(
          alpn,
          protocol ->
              TlsProfile.build(
                  SslContextBuilder.forClient()
                      .trustManager(trust)
                      .endpointIdentificationAlgorithm(null),
                  network,
                  protocol));
    }
  }

  private static final class Trusting extends ClientTls {
    private final SSLContext context;

    Trusting(SSLContext context) {
      this.context = context;
    }

    @Override
    SslHandler create(ByteBufAllocator allocator, HostPort peer, String alpn) {
      SSLEngine engine = context.createSSLEngine(peer.host(), peer.port());
      engine.setUseClientMode(true);
      SSLParameters parameters = engine.getSSLParameters();
      parameters.setProtocols(new String[] {TlsProfile.PROTOCOL});
      parameters.setApplicationProtocols(new String[] {alpn});
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      engine.setSSLParameters(parameters);
      return new SslHandler(engine);
    }
  }
}
