package org.enablegrid.transfer.internal.remote.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.HexFormat;
import java.util.Locale;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.transfer.internal.names.UrlPaths;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.FilePath;

/**
 * Where a request goes.
 *
 * @param path escaped, with its leading slash
 * @param query empty, or with its question mark; it may be a secret
 */
record Url(boolean secure, HostPort host, String path, String query) {
  private static final int HTTP_PORT = 80;
  private static final int HTTPS_PORT = 443;

  /**
   * @throws IllegalArgumentException if it is no URL of HTTP
   */
  static Url of(URI uri) {
    String scheme = requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
    boolean secure = scheme.equals("https") || scheme.equals("davs");
    if (!secure && !scheme.equals("http") && !scheme.equals("dav")) {
      throw new IllegalArgumentException("it is no URL of HTTP");
    }
    String path = requireNonNullElse(uri.getRawPath(), "");
    return new Url(
        secure,
        Remote.hostOf(uri, secure ? HTTPS_PORT : HTTP_PORT),
        path.isEmpty() ? "/" : path,
        uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
  }

  Url at(FilePath file) {
    return new Url(secure, host, "/" + UrlPaths.encode(file.toBytes()), query);
  }

  Url asDirectory() {
    return path.endsWith("/") ? this : new Url(secure, host, path + "/", query);
  }

  /**
   * Follows a reference from a header or a page, whose characters are its bytes.
   *
   * @throws IllegalArgumentException if it is malformed, or leaves HTTP
   */
  Url resolve(String reference) {
    StringBuilder escaped = new StringBuilder();
    for (byte b : reference.strip().getBytes(ISO_8859_1)) {
      if (b <= ' ' || b == 0x7F || "\"<>\\^`{|}".indexOf(b) >= 0) {
        escaped.append('%').append(HexFormat.of().toHexDigits(b));
      } else {
        escaped.append((char) b);
      }
    }
    // URI.resolve would drop the last name before a lone query.
    return of(
        URI.create(origin() + path).resolve((reference.startsWith("?") ? path : "") + escaped));
  }

  /**
   * @throws IllegalArgumentException if the path names no file
   */
  FilePath file() {
    return FilePath.of(UrlPaths.decode(path));
  }

  String authority() {
    String both = host.toString();
    return host.port() == (secure ? HTTPS_PORT : HTTP_PORT)
        ? both.substring(0, both.lastIndexOf(':'))
        : both;
  }

  /** Scheme, host and port: who may be given the same secrets (RFC 6454). */
  String origin() {
    return (secure ? "https://" : "http://") + authority().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return origin() + path;
  }
}
