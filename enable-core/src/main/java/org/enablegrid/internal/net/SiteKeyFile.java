package org.enablegrid.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;

/** The stored form of a site's key: a version line, then both halves as PEM that OpenSSL reads. */
final class SiteKeyFile {
  private static final String FORMAT = "egrid-site-key ";
  private static final String VERSION = "1";
  private static final String PRIVATE = "PRIVATE KEY";
  private static final String PUBLIC = "PUBLIC KEY";
  private static final int MAX_BYTES = 8192;

  private SiteKeyFile() {}

  static String format(KeyPair key) {
    return FORMAT
        + VERSION
        + "\n"
        + toPem(PRIVATE, key.getPrivate().getEncoded())
        + toPem(PUBLIC, key.getPublic().getEncoded());
  }

  static KeyPair read(Path file) throws IOException {
    String text;
    try (InputStream in = Files.newInputStream(file)) {
      text = new String(in.readNBytes(MAX_BYTES), UTF_8);
    }
    try {
      String version = between(text, FORMAT, "\n").strip();
      if (!version.equals(VERSION)) {
        throw new IOException(
            file
                + " is a site key of version "
                + version
                + ", and this release reads version "
                + VERSION
                + "; upgrade Enable");
      }
      KeyFactory keys = KeyFactory.getInstance("EC");
      return new KeyPair(
          keys.generatePublic(new X509EncodedKeySpec(fromPem(PUBLIC, text))),
          keys.generatePrivate(new PKCS8EncodedKeySpec(fromPem(PRIVATE, text))));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException(
          file
              + " is damaged; restore it, or remove it to start a new site, which needs new tokens",
          e);
    }
  }

  static String toPem(String label, byte[] der) {
    String base64 = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + base64 + "\n-----END " + label + "-----\n";
  }

  private static byte[] fromPem(String label, String text) {
    return Base64.getMimeDecoder()
        .decode(between(text, "-----BEGIN " + label + "-----", "-----END"));
  }

  private static String between(String text, String opening, String closing) {
    int start = text.indexOf(opening);
    int end = text.indexOf(closing, start + opening.length());
    if (start < 0 || end < 0) {
      throw new IllegalArgumentException("no " + opening);
    }
    return text.substring(start + opening.length(), end);
  }
}
