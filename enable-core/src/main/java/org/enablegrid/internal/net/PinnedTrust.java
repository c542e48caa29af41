package org.enablegrid.internal.net;

import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** Trusts a host whose certificate is current and signed by the pinned site key. */
final class PinnedTrust extends X509ExtendedTrustManager {
  /** More than a site has stripes. */
  private static final int MAX_REMEMBERED = 256;

  private final SitePin pin;
  private final InstantSource clock;
  private final List<X509Certificate> verified = new ArrayList<>();

  PinnedTrust(SitePin pin, InstantSource clock) {
    this.pin = pin;
    this.clock = clock;
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    if (chain.length != 2 || !pin.matches(chain[1].getPublicKey())) {
      throw notTheSite(null);
    }
    verifyOnce(chain[0], chain[1].getPublicKey());
    try {
      chain[0].checkValidity(Date.from(clock.instant()));
    } catch (CertificateExpiredException | CertificateNotYetValidException e) {
      throw new CertificateException(
          "the server's certificate is not valid at "
              + clock.instant()
              + "; check the clocks of both hosts",
          e);
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    checkServerTrusted(chain, authType);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    checkServerTrusted(chain, authType);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw new CertificateException("clients are known by their tokens, not by certificates");
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    checkClientTrusted(chain, authType);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    checkClientTrusted(chain, authType);
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }

  /** A cold JVM takes long over a signature, so parallel streams wait for the first one's check. */
  private synchronized void verifyOnce(X509Certificate host, PublicKey siteKey)
      throws CertificateException {
    if (verified.contains(host)) {
      return;
    }
    try {
      host.verify(siteKey);
    } catch (GeneralSecurityException e) {
      throw notTheSite(e);
    }
    if (verified.size() == MAX_REMEMBERED) {
      verified.clear();
    }
    verified.add(host);
  }

  private static CertificateException notTheSite(@Nullable Throwable cause) {
    return new CertificateException(
        "the server is not the site that issued this token; check the address, or get a new token",
        cause);
  }
}
