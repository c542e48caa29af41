package org.enablegrid.internal.net;

import static java.util.Objects.requireNonNull;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.ECPublicKey;
import java.text.ParseException;
import java.time.Instant;
import java.util.Date;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A grant as a JWT signed with ES256. It uses Nimbus, which clients do not need. */
final class SignedClaims {
  private static final String SCOPES = "scopes";
  private static final String DIAL_OUT = "dial";
  private static final String START_BY = "start_by";

  private SignedClaims() {}

  static String toJson(Grant grant) {
    return claimsOf(grant).toString();
  }

  /** Empty if the text is damaged. */
  static Optional<Grant> fromJson(String json) {
    try {
      return Optional.of(grantOf(JWTClaimsSet.parse(json)));
    } catch (ParseException | RuntimeException e) {
      return Optional.empty();
    }
  }

  private static JWTClaimsSet claimsOf(Grant grant) {
    Instant expiry = grant.expiry();
    Instant startBy = grant.startBy();
    return new JWTClaimsSet.Builder()
        .jwtID(grant.id())
        .subject(grant.label())
        .expirationTime(expiry == null ? null : Date.from(expiry))
        .claim(SCOPES, grant.scopes().stream().map(Grant.Scope::toString).toList())
        .claim(DIAL_OUT, grant.mayDialOut())
        .claim(START_BY, startBy == null ? null : startBy.getEpochSecond())
        .build();
  }

  static String sign(Grant grant, ECPrivateKey key) {
    SignedJWT jwt = new SignedJWT(new JWSHeader(JWSAlgorithm.ES256), claimsOf(grant));
    try {
      jwt.sign(new ECDSASigner(key));
    } catch (JOSEException e) {
      throw new IllegalStateException("cannot sign a token with the site's key", e);
    }
    return jwt.serialize();
  }

  static Grant verify(String signedClaims, ECPublicKey key) throws TokenException {
    try {
      SignedJWT jwt = SignedJWT.parse(signedClaims);
      if (!jwt.verify(new ECDSAVerifier(key))) {
        throw forged();
      }
      return grantOf(jwt.getJWTClaimsSet());
    } catch (ParseException | JOSEException | RuntimeException e) {
      // The header is parsed before the signature is checked, so anything may be wrong with it.
      throw forged();
    }
  }

  private static Grant grantOf(JWTClaimsSet claims) throws ParseException {
    Date expiry = claims.getExpirationTime();
    Long startBy = claims.getLongClaim(START_BY);
    return new Grant(
        requireNonNull(claims.getJWTID()),
        requireNonNull(claims.getSubject()),
        claims.getStringListClaim(SCOPES).stream().map(SignedClaims::parse).toList(),
        expiry == null ? null : expiry.toInstant(),
        claims.getBooleanClaim(DIAL_OUT),
        startBy == null ? null : Instant.ofEpochSecond(startBy));
  }

  /** A verb of a later release grants nothing here. */
  private static Grant.Scope parse(String scope) {
    int colon = scope.indexOf(':');
    List<String> names = List.of(scope.substring(0, colon).split(",", -1));
    Set<Grant.Verb> verbs = EnumSet.allOf(Grant.Verb.class);
    verbs.removeIf(verb -> !names.contains(verb.name()));
    return new Grant.Scope(scope.substring(colon + 1), verbs);
  }

  private static TokenException forged() {
    return new TokenException("the token is damaged or was not signed by this site; copy it again");
  }
}
