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
import java.util.Set;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/** Makes keys and X.509 certificates. It uses BouncyCastle, which clients do not need. */
final class Certificates {
  static final Duration LIFETIME = Duration.ofDays(14);

  /** Certificates are backdated, for clients whose clocks are behind. */
  private static final Duration CLOCK_SKEW = Duration.ofDays(7);

  /** Clients keep the site's certificate in a file, which nothing renews for them. */
  private static final Duration SITE_LIFETIME = Duration.ofDays(20 * 365);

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
  static X509Certificate[] chain(KeyPair site, PublicKey host, Set<String> names, Instant now) {
    return new X509Certificate[] {
      sign(site, host, names, now), sign(site, site.getPublic(), null, now)
    };
  }

  /** The site's own certificate, in PEM. */
  static String authority(KeyPair site, Instant now) {
    try {
      return SiteKeyFile.toPem("CERTIFICATE", sign(site, site.getPublic(), null, now).getEncoded());
    } catch (CertificateException e) {
      throw new IllegalStateException("cannot encode the site's certificate", e);
    }
  }

  /** Without host names, the certificate is the site's. */
  private static X509Certificate sign(
      KeyPair site, PublicKey subject, @Nullable Set<String> hostNames, Instant now) {
    boolean isSite = hostNames == null;
    // Trust stores find a CA by its name, so each site has its own.
    X500Name siteName =
        new X500Name("CN=Enable site " + SitePin.of(site.getPublic()).toString().substring(0, 8));
    try {
      JcaX509ExtensionUtils ids = new JcaX509ExtensionUtils();
      var certificate =
          new JcaX509v3CertificateBuilder(
                  siteName,
                  new BigInteger(127, new SecureRandom()),
                  Date.from(now.minus(CLOCK_SKEW)),
                  Date.from(now.plus(isSite ? SITE_LIFETIME : LIFETIME)),
                  isSite ? siteName : new X500Name(HOST_NAME),
                  subject)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(isSite))
              .addExtension(
                  Extension.keyUsage,
                  true,
                  new KeyUsage(isSite ? KeyUsage.keyCertSign : KeyUsage.digitalSignature))
              .addExtension(
                  Extension.subjectKeyIdentifier, false, ids.createSubjectKeyIdentifier(subject))
              .addExtension(
                  Extension.authorityKeyIdentifier,
                  false,
                  ids.createAuthorityKeyIdentifier(site.getPublic()));
      if (hostNames != null) {
        certificate
            .addExtension(Extension.subjectAlternativeName, false, alternativeNames(hostNames))
            .addExtension(
                Extension.extendedKeyUsage,
                false,
                new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth));
      }
      return new JcaX509CertificateConverter()
          .getCertificate(
              certificate.build(
                  new JcaContentSignerBuilder("SHA256withECDSA").build(site.getPrivate())));
    } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException("cannot sign a certificate with the site's key", e);
    }
  }

  private static GeneralNames alternativeNames(Set<String> names) {
    return new GeneralNames(
        names.stream()
            .map(
                name ->
                    new GeneralName(
                        HostNames.isAddress(name) ? GeneralName.iPAddress : GeneralName.dNSName,
                        name))
            .toArray(GeneralName[]::new));
  }
}
