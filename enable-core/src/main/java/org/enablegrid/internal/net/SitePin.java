package org.enablegrid.internal.net;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.PublicKey;
import java.util.Base64;

/** The SHA-256 of a site's public key in its X.509 encoding. */
final class SitePin {
  private static final int DIGEST_BYTES = 32;

  private final byte[] digest;

  private SitePin(byte[] digest) {
    this.digest = digest;
  }

  static SitePin of(PublicKey key) {
    try {
      return new SitePin(MessageDigest.getInstance("SHA-256").digest(key.getEncoded()));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has SHA-256", e);
    }
  }

  /** Reads {@link #toString}, or throws {@link IllegalArgumentException}. */
  static SitePin parse(String base64Url) {
    byte[] digest = Base64.getUrlDecoder().decode(base64Url);
    if (digest.length != DIGEST_BYTES) {
      throw new IllegalArgumentException("a pin has " + DIGEST_BYTES + " bytes");
    }
    return new SitePin(digest);
  }

  /** Compares in constant time. */
  boolean matches(PublicKey key) {
    return MessageDigest.isEqual(digest, of(key).digest);
  }

  @Override
  public String toString() {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(digest);
  }
}
