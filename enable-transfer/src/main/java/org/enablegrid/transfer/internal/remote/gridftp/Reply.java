package org.enablegrid.transfer.internal.remote.gridftp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.enablegrid.transfer.model.FilePath;

/**
 * A server's answer (RFC 959, 4.2), with a character for each byte.
 *
 * @param lines without the code that begins the first, the last and maybe others
 */
record Reply(int code, List<String> lines) {
  private static final int MAX_LINE_BYTES = 1 << 17;
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_SHOWN_CHARS = 400;
  private static final Pattern FIRST_LINE = Pattern.compile("[1-6]\\d\\d([ -].*)?", Pattern.DOTALL);

  static Reply read(InputStream in) throws IOException {
    String line = readLine(in);
    if (!FIRST_LINE.matcher(line).matches()) {
      throw Faults.malformed("the reply", line);
    }
    String code = line.substring(0, 3);
    List<String> lines = new ArrayList<>();
    for (int bytes = 0; bytes < MAX_BYTES; line = readLine(in)) {
      boolean last = line.equals(code) || line.startsWith(code + " ");
      boolean coded = last || line.startsWith(code + "-");
      lines.add(coded ? line.substring(Math.min(4, line.length())) : line);
      if (last) {
        return new Reply(Integer.parseInt(code), lines);
      }
      bytes += line.length() + 2;
    }
    throw Faults.malformed("a reply of over " + MAX_BYTES + " bytes", lines.get(0));
  }

  /** A line that the connection cuts short is no line: "213 12" may have been "213 1234". */
  static String readLine(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("the server closed the connection before its reply was whole");
      }
      if (line.length() == MAX_LINE_BYTES) {
        throw Faults.malformed("a line of over " + MAX_LINE_BYTES + " bytes", line.toString());
      }
      line.append((char) next);
    }
    int length = line.length();
    return line.substring(0, length > 0 && line.charAt(length - 1) == '\r' ? length - 1 : length);
  }

  /** Another reply to the same command follows. */
  boolean isPreliminary() {
    return code < 200;
  }

  boolean isRefusal() {
    return code >= 400;
  }

  String text() {
    return String.join(" ", lines).strip();
  }

  /** One bounded line that is safe on a terminal. */
  @Override
  public String toString() {
    return code + " " + shown(text().replaceFirst(" End\\.?$", ""));
  }

  static String shown(String text) {
    String head =
        text.length() > MAX_SHOWN_CHARS ? text.substring(0, MAX_SHOWN_CHARS) + "..." : text;
    return FilePath.escape(head.getBytes(ISO_8859_1));
  }
}
