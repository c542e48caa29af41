package org.enablegrid.internal.net;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PinnedTrustTest {
  private final KeyPair site = Certificates.newKey();
  private final PinnedTrust trust =
      new PinnedTrust(SitePin.of(site.getPublic()), InstantSource.system());

  @Test
  void showingTheSitesCertificateIsNotEnough() throws Exception {
    X509Certificate[] genuine = chainOf(site);
    X509Certificate[] foreign = chainOf(Certificates.newKey());
    trust.checkServerTrusted(genuine, "EC");

    for (X509Certificate[] chain :
        new X509Certificate[][] {{foreign[0], genuine[1]}, {genuine[1]}, foreign, {}}) {
      assertThatThrownBy(() -> trust.checkServerTrusted(chain, "EC"))
          .hasMessageContaining("not the site");
    }
  }

  private static X509Certificate[] chainOf(KeyPair signer) {
    return Certificates.chain(
        signer, Certificates.newKey().getPublic(), Set.of("host"), Instant.now());
  }
}
