package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads a small file that a person saved, with whatever editor. */
final class TextFile {
  static final int MAX_BYTES = 1 << 20;

  private static final char BYTE_ORDER_MARK = '\uFEFF';
  private static final char ZERO_WIDTH_SPACE = '\u200B';
  private static final char DOS_END_OF_FILE = 0x1A;

  private TextFile() {}

  /** The trimmed lines, blank ones included, as {@link OsText}. */
  static List<String> lines(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return lines(in);
    } catch (IOException e) {
      throw Failures.cannot("read", file, e);
    }
  }

  static List<String> lines(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new IOException("it is larger than 1 MiB, so it cannot be the right file");
    }
    String text = decode(bytes).replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', '\n');
    if (text.indexOf(0) >= 0) {
      throw new IOException("it is not text; save it as UTF-8");
    }
    List<String> lines = new ArrayList<>();
    for (String line : text.split("\n", -1)) {
      lines.add(trim(line));
    }
    return lines;
  }

  /** Strips blanks, and the invisible characters that editors and web pages leave behind. */
  static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isBlank(text.charAt(start))) {
      start++;
    }
    while (end > start && isBlank(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  static boolean isBlank(char c) {
    return Character.isWhitespace(c)
        || Character.isSpaceChar(c)
        || c == BYTE_ORDER_MARK
        || c == ZERO_WIDTH_SPACE
        || c == DOS_END_OF_FILE;
  }

  private static String decode(byte[] bytes) {
    if (bytes.length >= 2) {
      int mark = Byte.toUnsignedInt(bytes[0]) << 8 | Byte.toUnsignedInt(bytes[1]);
      if (mark == 0xFEFF || mark == 0xFFFE) {
        return new String(bytes, UTF_16);
      }
      if ((bytes[0] == 0) != (bytes[1] == 0)) {
        return new String(bytes, bytes[0] == 0 ? UTF_16BE : UTF_16LE);
      }
    }
    return OsText.decode(bytes);
  }
}
