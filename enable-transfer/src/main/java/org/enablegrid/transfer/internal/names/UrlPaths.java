package org.enablegrid.transfer.internal.names;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.util.HexFormat;

/** Names as a URL's path holds them (RFC 3986). */
public final class UrlPaths {
  private UrlPaths() {}

  /** Escapes all but slashes and unreserved characters, which every server reads alike. */
  public static String encode(byte[] path) {
    StringBuilder text = new StringBuilder(path.length);
    for (byte b : path) {
      if (b > 0 && (Character.isLetterOrDigit(b) || "/-._~".indexOf(b) >= 0)) {
        text.append((char) b);
      } else {
        text.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
      }
    }
    return text.toString();
  }

  /**
   * Undoes the escapes. Other text counts as UTF-8.
   *
   * @throws IllegalArgumentException if a {@code %} begins no escape
   */
  public static byte[] decode(String path) {
    byte[] text = path.getBytes(UTF_8);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length);
    int next = 0;
    while (next < text.length) {
      if (text[next] != '%') {
        bytes.write(text[next++]);
      } else if (next + 2 < text.length
          && HexFormat.isHexDigit(text[next + 1])
          && HexFormat.isHexDigit(text[next + 2])) {
        bytes.write(
            HexFormat.fromHexDigit(text[next + 1]) << 4 | HexFormat.fromHexDigit(text[next + 2]));
        next += 3;
      } else {
        throw new IllegalArgumentException(
            "a % in a URL must be followed by two hex digits; write a percent sign as %25");
      }
    }
    return bytes.toByteArray();
  }

  /**
   * The scheme, user, host and port of a URL, without the password and query, which are secrets.
   */
  public static String showServer(URI url) {
    String authority = requireNonNullElse(url.getRawAuthority(), "");
    int at = authority.lastIndexOf('@');
    int colon = authority.indexOf(':');
    return url.getScheme()
        + "://"
        + (colon >= 0 && colon < at
            ? authority.substring(0, colon) + authority.substring(at)
            : authority);
  }
}
