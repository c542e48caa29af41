package org.enablegrid.transfer.internal.dav;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.transfer.internal.names.UrlPaths;
import org.enablegrid.transfer.model.FilePath;

/** Paths as they stand in requests and listings. Names are bytes, and need not be UTF-8. */
final class RequestPaths {
  private static final Pattern URL =
      Pattern.compile("(?:[A-Za-z]+://[^/?]*+)?(/[^?]*+)?(\\?.*)?", Pattern.DOTALL);
  private static final Pattern UNESCAPED_BYTES = Pattern.compile("[\\x80-\\xFF]+");

  private RequestPaths() {}

  /**
   * The path of a URL, or of a request's target, whose characters each stand for a byte.
   *
   * @throws IllegalArgumentException if no file can have that path
   */
  static FilePath decode(String url) {
    Matcher parts = URL.matcher(url);
    if (url.isEmpty() || !parts.matches()) {
      throw new IllegalArgumentException("a path must start with a slash");
    }
    String path = Objects.requireNonNullElse(parts.group(1), "");
    if (path.contains("%2F") || path.contains("%2f")) {
      throw new IllegalArgumentException("the path has %2F, and no name can hold a slash");
    }
    String escaped =
        UNESCAPED_BYTES
            .matcher(path)
            .replaceAll(bytes -> UrlPaths.encode(bytes.group().getBytes(ISO_8859_1)));
    return FilePath.of(UrlPaths.decode(escaped));
  }

  /** An absolute path that is safe in a header and in XML. A directory's ends in a slash. */
  static String encode(FilePath path, boolean directory) {
    return "/" + UrlPaths.encode(path.toBytes()) + (directory && !path.isRoot() ? "/" : "");
  }
}
