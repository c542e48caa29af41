package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSetCacheRefreshEvaluator;
import com.nimbusds.jose.jwk.source.JWKSetSource;
import com.nimbusds.jose.jwk.source.JWKSetUnavailableException;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads an issuer's public keys: from a file, or by OpenID discovery. Blocks. */
final class IssuerKeys implements JWKSetSource<SecurityContext> {
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final int MAX_BYTES = 1 << 20;
  private static final Logger LOG = LoggerFactory.getLogger(IssuerKeys.class);

  private final Issuer issuer;
  private final Supplier<SSLSocketFactory> sockets;

  private volatile boolean failing;

  IssuerKeys(Issuer issuer, Supplier<SSLSocketFactory> sockets) {
    this.issuer = issuer;
    this.sockets = sockets;
  }

  @Override
  public JWKSet getJWKSet(
      JWKSetCacheRefreshEvaluator refresh, long nowMillis, @Nullable SecurityContext context)
      throws KeySourceException {
    try {
      Path file = issuer.keyFile();
      JWKSet keys = file != null ? read(file) : discover();
      failing = false;
      return keys;
    } catch (IOException | ParseException | RuntimeException e) {
      failing = true;
      LOG.warn("Cannot get the keys of {}: {}", issuer.url(), e.getMessage());
      throw new JWKSetUnavailableException("no keys of " + issuer.url(), e);
    }
  }

  /** Whether the last attempt failed, so that the issuer may have keys that we have not seen. */
  boolean isFailing() {
    return failing;
  }

  static JWKSet read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      JWKSet keys =
          JWKSet.parse(new String(in.readNBytes(MAX_BYTES), UTF_8).replace("\uFEFF", ""))
              .toPublicJWKSet();
      if (keys.isEmpty()) {
        throw new ParseException("no public key", 0);
      }
      return keys;
    } catch (ParseException e) {
      throw new IOException(
          file + " holds no public keys; save there the JSON of the issuer's jwks_uri", e);
    } catch (IOException e) {
      throw new IOException("cannot read " + file + "; check its path, owner and mode", e);
    }
  }

  private JWKSet discover() throws IOException, ParseException {
    String base = issuer.url().endsWith("/") ? issuer.url() : issuer.url() + "/";
    Map<String, Object> metadata =
        JSONObjectUtils.parse(fetch(base + ".well-known/openid-configuration"));
    String keysUrl = JSONObjectUtils.getString(metadata, "jwks_uri");
    if (keysUrl == null || !keysUrl.startsWith("https://")) {
      throw new IOException("its openid-configuration has no https jwks_uri");
    }
    return JWKSet.parse(fetch(keysUrl));
  }

  private String fetch(String url) throws IOException {
    return new DefaultResourceRetriever(
            TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES, true, sockets.get())
        .retrieveResource(URI.create(url).toURL())
        .getContent();
  }

  @Override
  public void close() {}
}
