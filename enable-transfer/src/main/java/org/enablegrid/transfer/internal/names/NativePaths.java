package org.enablegrid.transfer.internal.names;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Converts between a {@link Path} and its bytes. {@code Path.toString()} loses what the JVM's
 * locale cannot decode, but a file URI keeps it, percent-escaped.
 */
public final class NativePaths {
  private NativePaths() {}

  /** The path with these bytes, less doubled and trailing slashes, which a Path cannot hold. */
  public static Path toPath(byte[] bytes) {
    if (isAscii(bytes)) {
      return Path.of(new String(bytes, US_ASCII));
    }
    StringBuilder uri = new StringBuilder("file:///");
    for (byte b : bytes) {
      if (b != '/') {
        uri.append('%').append(HexFormat.of().toHexDigits(b));
      } else if (uri.charAt(uri.length() - 1) != '/') {
        uri.append('/');
      }
    }
    Path absolute = Path.of(URI.create(uri.toString()));
    return bytes[0] == '/' ? absolute : absolute.subpath(0, absolute.getNameCount());
  }

  public static byte[] toBytes(Path path) {
    String text = path.toString();
    byte[] utf8 = text.getBytes(UTF_8);
    if (isAscii(utf8)) {
      return utf8;
    }
    // toUri() looks the path up, to end a directory's with a slash. Nothing lies below /dev/null.
    String anchor = "/dev/null/";
    Path names = path.subpath(0, path.getNameCount());
    String escaped = Path.of(anchor).resolve(names).toUri().getRawPath();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int i = anchor.length() - (path.isAbsolute() ? 1 : 0); i < escaped.length(); ) {
      boolean escape = escaped.charAt(i) == '%';
      bytes.write(escape ? HexFormat.fromHexDigits(escaped, i + 1, i + 3) : escaped.charAt(i));
      i += escape ? 3 : 1;
    }
    return bytes.toByteArray();
  }

  private static boolean isAscii(byte[] bytes) {
    for (byte b : bytes) {
      if (b < 0) {
        return false;
      }
    }
    return true;
  }
}
