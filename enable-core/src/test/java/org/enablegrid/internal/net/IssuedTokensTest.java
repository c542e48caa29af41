package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import org.enablegrid.internal.net.Grant.Verb;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IssuedTokensTest {
  private static final String URL = "https://issuer.example/";
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  @TempDir Path directory;
  private final ECKey key = new ECKeyGenerator(Curve.P_256).keyID("one").generate();
  private IssuedTokens tokens;

  IssuedTokensTest() throws JOSEException {}

  @BeforeEach
  void trustTheIssuer() throws IOException {
    Path keys = Files.writeString(directory.resolve("keys"), "\uFEFF" + new JWKSet(key) + "\r\n");
    tokens = trusting(new Issuer(URL, "cms", List.of("https://us"), keys, false), null);
  }

  @ParameterizedTest
  @CsvSource({
    "storage.read:/a, READ, cms/a/f, true",
    "storage.read:/a, READ, cms/ab, false",
    "storage.read:/, READ, atlas/a, false",
    "storage.read:/, CREATE, cms/a, false",
    "storage.read:/a%20b+c, READ, cms/a b+c/f, true",
    "storage.create:/a, RENAME, cms/a/f, true",
    "storage.create:/a, CHECKSUM, cms/a/f, true",
    "storage.create:/a, OVERWRITE, cms/a/f, false",
    "storage.create:/a, DELETE, cms/a/f, false",
    "storage.modify:/a, DELETE, cms/a/f, true",
    "storage.modify:/a, READ, cms/a/f, false",
    "openid read:/a write:/b, OVERWRITE, cms/b/f, true",
    "storage.stage:/ compute.read, READ, cms/a, false"
  })
  void scopesGrantTheirVerbsBelowTheBasePath(String scope, Verb verb, String path, boolean allowed)
      throws Exception {
    Grant grant = verify(sign(claims().claim("scope", scope), key));

    assertThat(grant.allows(verb, path.getBytes(UTF_8))).isEqualTo(allowed);
    assertThat(grant.mayDialOut()).isFalse();
  }

  @Test
  void eachFaultOfATokenIsNamed() throws Exception {
    refused(claims().issuer("https://other.example/"), "does not trust");
    refused(claims().audience("https://them"), "not meant for this site");
    refused(claims().audience(List.of()), "not meant for this site");
    refused(claims().expirationTime(Date.from(NOW)), "expired at " + NOW);
    refused(claims().expirationTime(null), "no expiry");
    refused(claims().notBeforeTime(Date.from(NOW.plusSeconds(120))), "not valid before");
    refused(claims().claim("wlcg.ver", "2.0"), "upgrade");
    refused(claims().claim("scope", "storage.read"), "proper path");
    refused(claims().claim("scope", "storage.read:/%2E%2E/atlas"), "proper path");
    assertThat(verify(sign(claims().audience("ANY"), key)).label()).contains("someone", URL);
  }

  @Test
  void onlyTheIssuersKeysSign() throws Exception {
    String byAnother = sign(claims(), new ECKeyGenerator(Curve.P_256).keyID("one").generate());
    SignedJWT symmetric = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims().build());
    symmetric.sign(new MACSigner(key.toECPublicKey().getEncoded()));

    for (String token :
        List.of(
            byAnother, symmetric.serialize(), new PlainJWT(claims().build()).serialize(), "ey")) {
      assertThatThrownBy(() -> verify(token)).isInstanceOf(TokenException.class);
    }
  }

  @Test
  void aKeyFileWithoutKeysStopsTheStart() throws Exception {
    Path empty = Files.writeString(directory.resolve("empty"), "{\"keys\": []}");

    assertThatThrownBy(() -> trusting(new Issuer(URL, "", List.of(), empty, false), null))
        .hasMessageContaining("empty holds no public keys");
  }

  @Test
  void keysAreDiscoveredOnceAndUnknownOnesCauseNoFlood() throws Exception {
    AtomicInteger fetches = new AtomicInteger();
    try (Network network = new Network("issuer", true);
        Listener issuer =
            new Listener(network, SiteIdentity.loadOrCreate(directory).tls(network))) {
      String url = "https://127.0.0.1:" + issuer.bind(Wire.ANY_LOOPBACK_PORT).getPort();
      issuer.route(
          "/.well-known/openid-configuration",
          call -> json("{\"jwks_uri\": \"" + url + "/keys\"}"));
      issuer.route(
          "/keys",
          call -> {
            fetches.incrementAndGet();
            return json(new JWKSet(key).toString());
          });
      SSLContext trust = Wire.trusting(Files.readString(directory.resolve("ca.pem")));
      tokens = trusting(new Issuer(url, "", List.of("https://us"), null, true), trust);

      assertThat(verify(sign(claims().issuer(url), key)).mayDialOut()).isTrue();
      verify(sign(claims().issuer(url), key));
      assertThat(fetches).hasValue(1);
      String unknown = sign(claims().issuer(url), new ECKey.Builder(key).keyID("two").build());
      for (int i = 0; i < 5; i++) {
        assertThatThrownBy(() -> verify(unknown)).hasMessageContaining("was not signed by a key");
      }
      assertThat(fetches).hasValueBetween(1, 2);
    }
  }

  private static CompletableFuture<HttpReply> json(String text) {
    return CompletableFuture.completedFuture(HttpReply.text(200, text));
  }

  private static IssuedTokens trusting(Issuer issuer, SSLContext trust) throws IOException {
    return new IssuedTokens(List.of(issuer), () -> trust.getSocketFactory(), () -> NOW);
  }

  private Grant verify(String token) throws Exception {
    try {
      return tokens.verify(token).get();
    } catch (ExecutionException e) {
      throw (TokenException) e.getCause();
    }
  }

  private void refused(JWTClaimsSet.Builder claims, String why) {
    assertThatThrownBy(() -> verify(sign(claims, key))).hasMessageContaining(why);
  }

  private static JWTClaimsSet.Builder claims() {
    return new JWTClaimsSet.Builder()
        .issuer(URL)
        .audience("https://us")
        .expirationTime(Date.from(NOW.plusSeconds(600)));
  }

  private static String sign(JWTClaimsSet.Builder claims, ECKey key) throws JOSEException {
    SignedJWT jwt =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(key.getKeyID()).build(),
            claims.build());
    jwt.sign(new ECDSASigner(key));
    return jwt.serialize();
  }
}
