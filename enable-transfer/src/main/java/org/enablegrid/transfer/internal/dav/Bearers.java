package org.enablegrid.transfer.internal.dav;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.IssuedTokens;
import org.enablegrid.internal.net.Issuer;
import org.enablegrid.internal.net.TokenAuthority;
import org.enablegrid.internal.net.TokenException;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.local.DiskPool;
import org.enablegrid.transfer.internal.remote.foreign.GridTls;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.model.TokenIssuer;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Tells what a bearer token allows: one of the site's own, or a trusted issuer's. Thread-safe. */
public final class Bearers {
  private final TokenAuthority own;
  private final IssuedTokens issued;
  private final DiskPool pool;

  /** Blocks to read the issuers' key files. */
  public Bearers(
      TokenAuthority own, List<TokenIssuer> issuers, Credentials authorities, DiskPool pool)
      throws IOException {
    this.own = own;
    this.issued = trusting(issuers, authorities);
    this.pool = pool;
  }

  /** Passes if the issuers' key files can be used. Blocks, but contacts no issuer. */
  public static void check(List<TokenIssuer> issuers, Credentials authorities) throws IOException {
    trusting(issuers, authorities).close();
  }

  private static IssuedTokens trusting(List<TokenIssuer> issuers, Credentials authorities)
      throws IOException {
    return new IssuedTokens(
        issuers.stream().map(Bearers::toIssuer).toList(),
        () -> socketsTrusting(authorities),
        InstantSource.system());
  }

  private static SSLSocketFactory socketsTrusting(Credentials authorities) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, new TrustManager[] {GridTls.trust(authorities)}, null);
      return context.getSocketFactory();
    } catch (TransferException | GeneralSecurityException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  private static Issuer toIssuer(TokenIssuer issuer) {
    return new Issuer(
        issuer.url(),
        new String(issuer.basePath().toBytes(), UTF_8),
        issuer.audiences(),
        issuer.keyFile().orElse(null),
        issuer.thirdPartyCopy());
  }

  /** Fails as {@code UNAUTHENTICATED}, or as {@code UNREACHABLE} if the issuer is. */
  CompletableFuture<Grant> verify(@Nullable String token, Loop loop) {
    if (token == null || !IssuedTokens.isJwt(token)) {
      return pool.submit(loop, () -> verifyOwn(token));
    }
    CompletableFuture<Grant> verdict = new CompletableFuture<>();
    issued
        .verify(token)
        .whenCompleteAsync(
            (grant, thrown) -> {
              if (thrown == null) {
                verdict.complete(grant);
              } else {
                verdict.completeExceptionally(refusal((TokenException) thrown));
              }
            },
            loop);
    return verdict;
  }

  private Grant verifyOwn(@Nullable String token) throws TransferException {
    if (token == null) {
      throw new TransferException(
          TransferException.Code.UNAUTHENTICATED,
          "a token is needed; send it as 'Authorization: Bearer TOKEN'");
    }
    try {
      return own.verify(token);
    } catch (TokenException e) {
      throw refusal(e);
    }
  }

  private static TransferException refusal(TokenException why) {
    return new TransferException(
        why.isUndecided()
            ? TransferException.Code.UNREACHABLE
            : TransferException.Code.UNAUTHENTICATED,
        Failures.describe(why),
        why);
  }

  void close() {
    issued.close();
  }
}
