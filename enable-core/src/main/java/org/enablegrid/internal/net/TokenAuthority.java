package org.enablegrid.internal.net;

import java.security.KeyPair;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.ECPublicKey;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Mints and verifies one site's tokens. Thread-safe. */
public final class TokenAuthority {
  private static final int MAX_REMEMBERED = 1024;

  private final KeyPair siteKey;
  private final InstantSource clock;
  private final Revocations revocations;

  /** Checking a signature takes a millisecond, and every stream and request shows its token. */
  private final Map<String, Grant> verified = new ConcurrentHashMap<>();

  TokenAuthority(KeyPair siteKey, InstantSource clock) {
    this(siteKey, clock, new Revocations(null));
  }

  TokenAuthority(KeyPair siteKey, InstantSource clock, Revocations revocations) {
    this.revocations = revocations;
    this.siteKey = siteKey;
    this.clock = clock;
  }

  /**
   * Signs a grant. Its expiry is rounded down to a second.
   *
   * @throws IllegalArgumentException if the grant does not fit in a token
   */
  public Token mint(Grant grant) {
    Token token =
        new Token(
            SitePin.of(siteKey.getPublic()),
            SignedClaims.sign(grant, (ECPrivateKey) siteKey.getPrivate()));
    if (token.secret().length() > Token.MAX_LENGTH) {
      throw new IllegalArgumentException(
          "the token would be over " + Token.MAX_LENGTH + " characters; give it fewer paths");
    }
    return token;
  }

  /**
   * What a token allows at this moment.
   *
   * @throws TokenException if it is malformed, newer than we know, another site's, forged, expired
   *     or revoked
   */
  public Grant verify(String token) throws TokenException {
    Grant grant = authenticate(token);
    checkInForce(grant);
    checkBefore(grant.startBy(), grant);
    return grant;
  }

  /** Passes unless a grant that was admitted earlier has since been revoked, or has expired. */
  public void checkInForce(Grant grant) throws TokenException {
    if (revocations.contains(grant)) {
      throw TokenException.lapsed(grant, "has been revoked");
    }
    checkBefore(grant.expiry(), grant);
  }

  public Revocations revocations() {
    return revocations;
  }

  /** What the site signed, whether or not it still holds. */
  Grant authenticate(String token) throws TokenException {
    Grant grant = verified.get(token);
    if (grant == null) {
      Token parsed = parse(token);
      grant = SignedClaims.verify(parsed.signedClaims(), (ECPublicKey) siteKey.getPublic());
      if (verified.size() >= MAX_REMEMBERED) {
        verified.clear();
      }
      verified.put(parsed.secret(), grant);
    }
    return grant;
  }

  private void checkBefore(@Nullable Instant limit, Grant grant) throws TokenException {
    if (limit != null && !clock.instant().isBefore(limit)) {
      throw TokenException.lapsed(grant, "expired at " + limit);
    }
  }

  private Token parse(String text) throws TokenException {
    Token token;
    try {
      token = Token.parse(text);
    } catch (IllegalArgumentException e) {
      throw new TokenException(String.valueOf(e.getMessage()));
    }
    if (!token.pin().matches(siteKey.getPublic())) {
      throw new TokenException("the token was issued by another site; use one of this site's");
    }
    return token;
  }
}
