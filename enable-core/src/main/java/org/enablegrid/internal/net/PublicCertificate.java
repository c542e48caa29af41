package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** A host's certificate from an outside CA, with its key, as read from PEM files. */
record PublicCertificate(List<X509Certificate> chain, PrivateKey key, List<String> names) {
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final int DNS_NAME = 2;

  /**
   * Blocks.
   *
   * @throws IOException if a file is unreadable, or the two do not belong together
   */
  static PublicCertificate read(Path chainFile, Path keyFile) throws IOException {
    List<X509Certificate> chain = new ArrayList<>();
    try {
      for (Object item : pemItems(chainFile)) {
        if (item instanceof org.bouncycastle.cert.X509CertificateHolder holder) {
          chain.add(new JcaX509CertificateConverter().getCertificate(holder));
        }
      }
      if (chain.isEmpty()) {
        throw new IOException(chainFile + " holds no certificate; give the host's, in PEM");
      }
      PrivateKey key = readKey(keyFile);
      if (!belongTogether(key, chain.get(0).getPublicKey())) {
        throw new IOException(
            keyFile + " is not the key of the first certificate in " + chainFile + "; check both");
      }
      List<String> names = namesOf(chain.get(0));
      if (names.isEmpty()) {
        throw new IOException(
            chainFile
                + " has no DNS name among its alternative names; ask the CA for one that has");
      }
      return new PublicCertificate(chain, key, names);
    } catch (GeneralSecurityException e) {
      throw new IOException(
          "cannot use " + chainFile + " (" + e.getMessage() + "); give an RSA or EC certificate",
          e);
    }
  }

  Instant expiry() {
    return chain.get(0).getNotAfter().toInstant();
  }

  /** Whether the certificate is for a name in lower case. A wildcard stands for one label. */
  boolean covers(String host) {
    int dot = host.indexOf('.');
    return names.contains(host) || (dot > 0 && names.contains("*" + host.substring(dot)));
  }

  private static List<String> namesOf(X509Certificate host) throws CertificateException {
    Collection<List<?>> all = host.getSubjectAlternativeNames();
    return all == null
        ? List.of()
        : all.stream()
            .filter(name -> name.get(0).equals(DNS_NAME))
            .map(name -> name.get(1).toString().toLowerCase(Locale.ROOT))
            .toList();
  }

  private static PrivateKey readKey(Path file) throws IOException {
    for (Object item : pemItems(file)) {
      Object key = item instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : item;
      if (key instanceof PrivateKeyInfo info) {
        return new JcaPEMKeyConverter().getPrivateKey(info);
      }
    }
    throw new IOException(file + " holds no private key; give one in PEM, without a passphrase");
  }

  private static List<Object> pemItems(Path file) throws IOException {
    String text;
    try (InputStream in = Files.newInputStream(file)) {
      text = new String(in.readNBytes(MAX_FILE_BYTES), UTF_8).replace("\uFEFF", "");
    } catch (IOException e) {
      throw new IOException("cannot read " + file + "; check its path, owner and mode", e);
    }
    List<Object> items = new ArrayList<>();
    try (PEMParser parser = new PEMParser(new StringReader(text))) {
      for (Object item = parser.readObject(); item != null; item = parser.readObject()) {
        items.add(item);
      }
    } catch (IOException | RuntimeException e) {
      throw new IOException(file + " is damaged; copy it again, in PEM", e);
    }
    return items;
  }

  private static boolean belongTogether(PrivateKey key, PublicKey certified)
      throws GeneralSecurityException {
    if (!key.getAlgorithm().equals(certified.getAlgorithm())) {
      return false;
    }
    Signature signature =
        Signature.getInstance(
            key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    try {
      return signature.verify(signed);
    } catch (SignatureException ofAnotherLength) {
      return false;
    }
  }

  @Override
  public String toString() {
    return "certificate for " + names;
  }
}
