package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Path;
import java.util.HexFormat;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;

/**
 * The operating system's bytes as strings, losing nothing in any locale. They are read as UTF-8,
 * and a byte that is not UTF-8 becomes the lone surrogate U+DC00 + byte, as in Python. Arguments,
 * environment variables and configuration values are all strings of this kind.
 */
final class OsText {
  private static final int RAW_BYTE_BASE = 0xDC00;
  private static final int MAX_QUOTED_CHARS = 60;

  private OsText() {}

  static String decode(byte[] bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer input = ByteBuffer.wrap(bytes);
    CharBuffer text = CharBuffer.allocate(bytes.length);
    while (decoder.decode(input, text, true).isError()) {
      text.put((char) (RAW_BYTE_BASE + Byte.toUnsignedInt(input.get())));
    }
    return text.flip().toString();
  }

  static byte[] encode(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      int c = text.codePointAt(i);
      if (c < 0x80 || (c >= RAW_BYTE_BASE + 0x80 && c <= RAW_BYTE_BASE + 0xFF)) {
        bytes.write(c);
      } else {
        bytes.writeBytes(Character.toString(c).getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  /** {@code Path.of(String)} refuses what the locale cannot encode; a file URI takes any byte. */
  static Path toPath(String text) {
    if (isAscii(text)) {
      return Path.of(text);
    }
    Path path = Path.of(text.startsWith("/") ? "/" : "");
    for (String name : text.split("/", -1)) {
      if (!name.isEmpty()) {
        String escaped = HexFormat.of().withPrefix("%").formatHex(encode(name));
        path = path.resolve(Path.of(URI.create("file:///" + escaped)).getFileName());
      }
    }
    return path;
  }

  /** The path's exact text; {@code .} for the root. */
  static String of(FilePath path) {
    return path.isRoot() ? "." : decode(path.toBytes());
  }

  static String of(Path path) {
    return of(Location.of(path));
  }

  /** The location's exact text: its {@code toString()} with the escapes undone. */
  static String of(Location location) {
    byte[] shown = location.toString().getBytes(UTF_8);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(shown.length);
    int next = 0;
    while (next < shown.length) {
      byte b = shown[next++];
      if (b != '\\') {
        bytes.write(b);
      } else if (shown[next] == 'x') {
        bytes.write(HexFormat.fromHexDigits(new String(shown, next + 1, 2, UTF_8)));
        next += 3;
      } else {
        bytes.write(shown[next++] == 'n' ? '\n' : '\\');
      }
    }
    return decode(bytes.toByteArray());
  }

  /** The text as one line that is safe on a terminal. */
  static String show(String text) {
    return FilePath.escape(encode(text));
  }

  static String show(Path path) {
    return Location.of(path).toString();
  }

  /** What someone typed, for an error message: safe, in quotes and of bounded length. */
  static String quote(String text) {
    return text.length() > MAX_QUOTED_CHARS
        ? "'" + show(text.substring(0, MAX_QUOTED_CHARS)) + "...'"
        : "'" + show(text) + "'";
  }

  static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 0x80) {
        return false;
      }
    }
    return true;
  }
}
