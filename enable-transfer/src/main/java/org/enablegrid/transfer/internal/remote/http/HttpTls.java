package org.enablegrid.transfer.internal.remote.http;

import io.netty.channel.Channel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.enablegrid.internal.net.TlsProfile;
import org.enablegrid.transfer.internal.remote.foreign.GridTls;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** An endpoint's TLS. An unusable proxy certificate fails only a server that asks for one. */
final class HttpTls {
  private static final long HANDSHAKE_TIMEOUT_MILLIS = 30_000;

  private final SslContext context;
  private volatile @Nullable TransferException missedIdentity;

  /** Blocks. */
  HttpTls(Remote remote) throws IOException {
    SslContextBuilder builder =
        SslContextBuilder.forClient()
            .trustManager(GridTls.trust(remote.credentials()))
            .endpointIdentificationAlgorithm("HTTPS")
            .protocols("TLSv1.3", "TLSv1.2");
    try {
      GridTls.identity(remote.credentials())
          .ifPresent(identity -> builder.keyManager(identity.key(), identity.chain()));
    } catch (TransferException unusable) {
      builder.keyManager(new NoIdentity(unusable));
    }
    this.context = TlsProfile.withProvider(builder, remote.network()).build();
  }

  /** On the channel's loop. */
  CompletableFuture<Void> secure(Channel channel, Url url) {
    SslHandler handler = context.newHandler(channel.alloc(), url.host().host(), url.host().port());
    handler.setHandshakeTimeoutMillis(HANDSHAKE_TIMEOUT_MILLIS);
    CompletableFuture<Void> done = new CompletableFuture<>();
    handler
        .handshakeFuture()
        .addListener(
            handshake -> {
              TransferException missed = missedIdentity;
              if (missed != null) {
                done.completeExceptionally(missed);
              } else if (handshake.isSuccess()) {
                done.complete(null);
              } else {
                done.completeExceptionally(Refusals.broken(url, handshake.cause()));
              }
            });
    channel.pipeline().addFirst(handler);
    return done;
  }

  void close() {
    ReferenceCountUtil.release(context);
  }

  /** Has no key, and notes that one was wanted. */
  private final class NoIdentity extends X509ExtendedKeyManager {
    private final TransferException why;

    NoIdentity(TransferException why) {
      this.why = why;
    }

    @Override
    public @Nullable String chooseEngineClientAlias(
        String[] types, Principal[] issuers, SSLEngine engine) {
      missedIdentity = why;
      return null;
    }

    @Override
    public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
      return null;
    }

    @Override
    public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
      return null;
    }

    @Override
    public String[] getClientAliases(String type, Principal[] issuers) {
      return new String[0];
    }

    @Override
    public String[] getServerAliases(String type, Principal[] issuers) {
      return new String[0];
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
      return new X509Certificate[0];
    }

    @Override
    public @Nullable PrivateKey getPrivateKey(String alias) {
      return null;
    }
  }
}
