package org.enablegrid.internal.net;

import java.util.Base64;

/**
 * What a client holds: {@code egrid1.PIN.JWS}. The pin tells the client which site to trust, and
 * the signed claims tell the site what to allow. Only the site looks inside those.
 */
public final class Token {
  public static final int MAX_LENGTH = 8000;

  private static final String FORMAT = "egrid";
  private static final String VERSION = "1";
  private static final int FIELDS = 5;
  private static final int SIGNATURE_LENGTH = 86; // The 64 bytes of ES256, in base64.
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final String REMEDY = "; copy the whole line of the server's token file";

  private final SitePin pin;
  private final String signedClaims;

  Token(SitePin pin, String signedClaims) {
    this.pin = pin;
    this.signedClaims = signedClaims;
  }

  /**
   * Reads a token, ignoring a byte order mark and blanks around it.
   *
   * @throws IllegalArgumentException if it is no token or a newer kind; the text is never quoted
   */
  public static Token parse(String text) {
    String line = (text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text).strip();
    if (!line.startsWith(FORMAT) || line.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("this is not an Enable token" + REMEDY);
    }
    String[] fields = line.split("\\.", -1);
    String version = fields[0].substring(FORMAT.length());
    if (!version.equals(VERSION) && version.matches("[0-9]{1,4}")) {
      throw new IllegalArgumentException(
          "the token has version "
              + version
              + ", and this release reads version "
              + VERSION
              + "; upgrade Enable");
    }
    try {
      if (!version.equals(VERSION)
          || fields.length != FIELDS
          || fields[FIELDS - 1].length() != SIGNATURE_LENGTH) {
        throw new IllegalArgumentException("fields are missing");
      }
      for (int i = 2; i < FIELDS; i++) {
        Base64.getUrlDecoder().decode(fields[i]);
      }
      return new Token(SitePin.parse(fields[1]), String.join(".", fields[2], fields[3], fields[4]));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("the token is cut short or damaged" + REMEDY, e);
    }
  }

  /** The whole token, to store or to send within TLS. */
  public String secret() {
    return FORMAT + VERSION + "." + pin + "." + signedClaims;
  }

  /** Names the site and hides the secret. */
  @Override
  public String toString() {
    return "token for site " + pin.toString().substring(0, 8);
  }

  SitePin pin() {
    return pin;
  }

  String signedClaims() {
    return signedClaims;
  }
}
