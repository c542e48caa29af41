package org.enablegrid.internal.net;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Makes keys and X.509 certificates. The only user of BouncyCastle, which clients do not need. */
final class Certificates {
  static final Duration LIFETIME = Duration.ofDays(14);

  /** Certificates are backdated, for clients whose clocks are behind. */
  private static final Duration CLOCK_SKEW = Duration.ofDays(7);

  private static final String SITE_NAME = "CN=Enable site";
  private static final String HOST_NAME = "CN=Enable host";

  private Certificates() {}

  static KeyPair newKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java runtime has no P-256 keys", e);
    }
  }

  /** The host's certificate, then the site's own, which carries the key that tokens pin. */
  static X509Certificate[] chain(KeyPair site, PublicKey host, Instant now) {
    try {
      return new X509Certificate[] {
        sign(site, host, false, now), sign(site, site.getPublic(), true, now)
      };
    } catch (IOException | CertificateException | OperatorCreationException e) {
      throw new IllegalStateException("cannot sign a certificate with the site's key", e);
    }
  }

  private static X509Certificate sign(KeyPair site, PublicKey subject, boolean isSite, Instant now)
      throws IOException, CertificateException, OperatorCreationException {
    var certificate =
        new JcaX509v3CertificateBuilder(
                new X500Name(SITE_NAME),
                new BigInteger(127, new SecureRandom()),
                Date.from(now.minus(CLOCK_SKEW)),
                Date.from(now.plus(LIFETIME)),
                new X500Name(isSite ? SITE_NAME : HOST_NAME),
                subject)
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(isSite))
            .addExtension(
                Extension.keyUsage,
                true,
                new KeyUsage(isSite ? KeyUsage.keyCertSign : KeyUsage.digitalSignature))
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(site.getPrivate()));
    return new JcaX509CertificateConverter().getCertificate(certificate);
  }
}
