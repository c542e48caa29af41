package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.crypto.factories.DefaultJWSVerifierFactory;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.security.Key;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLSocketFactory;

/**
 * Verifies the WLCG tokens and SciTokens of the issuers that a site trusts. Each issuer has threads
 * of its own, so one that is slow to give its keys holds up nothing else. Thread-safe.
 */
public final class IssuedTokens implements AutoCloseable {
  /** The audiences by which each profile means every service. */
  private static final Set<String> ANY_AUDIENCE = Set.of("https://wlcg.cern.ch/jwt/v1/any", "ANY");

  private static final Set<JWSAlgorithm> ALGORITHMS =
      Set.of(JWSAlgorithm.RS256, JWSAlgorithm.ES256);

  /** For an issuer whose clock is ahead. Expiry has no such grace. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

  private static final Duration KEYS_FRESH = Duration.ofHours(1);
  private static final Duration KEYS_USABLE = Duration.ofDays(2);
  private static final Duration FETCH_GAP = Duration.ofMinutes(1);
  private static final Duration FETCH_WAIT = Duration.ofSeconds(45);

  private static final int THREADS_PER_ISSUER = 4;
  private static final int IDLE_THREAD_SECONDS = 10;
  private static final int MOST_WAITING_TOKENS = 4096;

  private record Trusted(
      Issuer issuer,
      IssuerKeys source,
      JWSKeySelector<SecurityContext> keys,
      ExecutorService threads) {}

  private final Map<String, Trusted> byUrl = new HashMap<>();
  private final InstantSource clock;

  /**
   * Reads the key files, so that a wrong one shows at once, but contacts no issuer.
   *
   * @param sockets those by which issuers are reached, and so trusted
   */
  public IssuedTokens(List<Issuer> issuers, Supplier<SSLSocketFactory> sockets, InstantSource clock)
      throws IOException {
    this.clock = clock;
    for (Issuer issuer : issuers) {
      Path keyFile = issuer.keyFile();
      if (keyFile != null) {
        IssuerKeys.read(keyFile);
      }
      IssuerKeys source = new IssuerKeys(issuer, sockets);
      // An unknown key's id fetches again, but no flood of tokens makes a flood of fetches.
      JWKSource<SecurityContext> keys =
          JWKSourceBuilder.create(source)
              .cache(KEYS_FRESH.toMillis(), FETCH_WAIT.toMillis())
              .refreshAheadCache(false)
              .rateLimited(FETCH_GAP.toMillis())
              .outageTolerant(KEYS_USABLE.toMillis())
              .build();
      byUrl.put(
          issuer.url(),
          new Trusted(
              issuer, source, new JWSVerificationKeySelector<>(ALGORITHMS, keys), newThreads()));
    }
  }

  private static ExecutorService newThreads() {
    ThreadPoolExecutor threads =
        new ThreadPoolExecutor(
            THREADS_PER_ISSUER,
            THREADS_PER_ISSUER,
            IDLE_THREAD_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MOST_WAITING_TOKENS),
            new DefaultThreadFactory("enable-issuer", true));
    threads.allowCoreThreadTimeOut(true);
    return threads;
  }

  /** Whether a bearer token has the form of a JWT, which a site's own tokens have not. */
  public static boolean isJwt(String token) {
    return token.startsWith("ey");
  }

  /**
   * What a token allows at this moment. Does not block. Fails with a {@link TokenException} if the
   * token is not a trusted issuer's, not for this site or not current, or if its key cannot be had.
   */
  public CompletableFuture<Grant> verify(String token) {
    CompletableFuture<Grant> grant = new CompletableFuture<>();
    try {
      SignedJWT jwt = SignedJWT.parse(token);
      Trusted trusted = byUrl.get(jwt.getJWTClaimsSet().getIssuer());
      if (trusted == null) {
        return CompletableFuture.failedFuture(
            refused("is from an issuer that this site does not trust; use another"));
      }
      trusted.threads().execute(() -> judge(jwt, trusted, grant));
    } catch (RejectedExecutionException full) {
      grant.completeExceptionally(
          TokenException.undecided("too many tokens wait to be checked; try again later"));
    } catch (ParseException | RuntimeException e) {
      grant.completeExceptionally(damaged());
    }
    return grant;
  }

  private void judge(SignedJWT jwt, Trusted trusted, CompletableFuture<Grant> grant) {
    try {
      checkSignature(jwt, trusted);
      grant.complete(grantOf(jwt.getJWTClaimsSet(), trusted.issuer()));
    } catch (TokenException e) {
      grant.completeExceptionally(e);
    } catch (ParseException | RuntimeException e) {
      grant.completeExceptionally(damaged());
    }
  }

  /** A token is parsed before its signature is checked, so anything may be wrong with it. */
  private static TokenException damaged() {
    return refused("is damaged; get a new one");
  }

  private static void checkSignature(SignedJWT jwt, Trusted trusted) throws TokenException {
    try {
      for (Key key : keysFor(jwt, trusted)) {
        if (jwt.verify(new DefaultJWSVerifierFactory().createJWSVerifier(jwt.getHeader(), key))) {
          return;
        }
      }
    } catch (JOSEException e) {
      throw refused("has a signature that cannot be checked; get a new one");
    }
    throw refused(
        "was not signed by a key of "
            + trusted.issuer().url()
            + " with RS256 or ES256; get a new one");
  }

  /** May block to fetch them. */
  private static List<? extends Key> keysFor(SignedJWT jwt, Trusted trusted) throws TokenException {
    List<? extends Key> keys;
    try {
      keys = trusted.keys().selectJWSKeys(jwt.getHeader(), null);
    } catch (RateLimitReachedException justFetched) {
      keys = List.of();
    } catch (KeySourceException e) {
      throw withoutKeys(trusted);
    }
    if (keys.isEmpty() && trusted.source().isFailing()) {
      throw withoutKeys(trusted);
    }
    return keys;
  }

  private static TokenException withoutKeys(Trusted trusted) {
    return TokenException.undecided(
        "the server cannot get the keys of " + trusted.issuer().url() + "; try again later");
  }

  private Grant grantOf(JWTClaimsSet claims, Issuer issuer) throws TokenException, ParseException {
    String profile = claims.getStringClaim("wlcg.ver");
    if (profile != null && !profile.startsWith("1.")) {
      throw refused("is of a WLCG profile after version 1; upgrade Enable");
    }
    if (claims.getAudience().stream()
        .noneMatch(name -> ANY_AUDIENCE.contains(name) || issuer.audiences().contains(name))) {
      throw refused("is not meant for this site; ask for one with the site's audience");
    }
    Instant expiry = checkCurrent(claims, issuer);
    List<Grant.Scope> scopes;
    try {
      String scope = Objects.requireNonNullElse(claims.getStringClaim("scope"), "");
      scopes = StorageScopes.parse(scope, issuer.basePath());
    } catch (IllegalArgumentException e) {
      throw refused("has a scope without a proper path; ask for one such as storage.read:/data");
    }
    String holder = Objects.requireNonNullElse(claims.getSubject(), "someone");
    String label = holder + " at " + issuer.url();
    // The id shows in messages and journals, where an issuer's text does not belong.
    String id =
        UUID.nameUUIDFromBytes((label + " " + claims.getJWTID()).getBytes(UTF_8)).toString();
    return new Grant(id, label, scopes, expiry, issuer.mayDialOut());
  }

  /** Returns the expiry. */
  private Instant checkCurrent(JWTClaimsSet claims, Issuer issuer) throws TokenException {
    if (claims.getExpirationTime() == null) {
      throw refused("has no expiry; ask for one that has");
    }
    Instant expiry = claims.getExpirationTime().toInstant();
    if (!clock.instant().isBefore(expiry)) {
      throw refused("from " + issuer.url() + " expired at " + expiry + "; get a new one");
    }
    Date start = claims.getNotBeforeTime();
    if (start != null && start.toInstant().isAfter(clock.instant().plus(CLOCK_SKEW))) {
      throw refused("is not valid before " + start.toInstant() + "; wait, or check the clocks");
    }
    return expiry;
  }

  private static TokenException refused(String predicate) {
    return new TokenException("the token " + predicate);
  }

  /** Tokens that still wait get no answer. */
  @Override
  public void close() {
    byUrl.values().forEach(trusted -> trusted.threads().shutdownNow());
  }
}
