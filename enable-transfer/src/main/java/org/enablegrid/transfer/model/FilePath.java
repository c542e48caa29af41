package org.enablegrid.transfer.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A path relative to a root. Names are bytes, as the file system holds them, so they survive any
 * locale. A path has no empty, {@code .} or {@code ..} component, and so cannot leave its root.
 * Immutable, and compared by its bytes.
 */
public final class FilePath implements Comparable<FilePath> {
  /** The longest path, in bytes. */
  public static final int MAX_BYTES = 4095;

  /** The root itself. */
  public static final FilePath ROOT = new FilePath(new byte[0]);

  private final byte[] bytes;

  private FilePath(byte[] bytes) {
    this.bytes = bytes;
  }

  /** As {@link #of(byte[])}, from text in UTF-8. */
  public static FilePath of(String path) {
    return of(path.getBytes(UTF_8));
  }

  /**
   * Reads names separated by slashes. Leading, trailing and doubled slashes and {@code .} change
   * nothing.
   *
   * @throws IllegalArgumentException if the path holds {@code ..} or NUL, or is too long
   */
  public static FilePath of(byte[] path) {
    byte[] clean = new byte[path.length];
    int length = 0;
    for (int start = 0, end; start < path.length; start = end + 1) {
      for (end = start; end < path.length && path[end] != '/'; end++) {
        if (path[end] == 0) {
          throw new IllegalArgumentException(escape(path) + " holds a NUL, which no name may");
        }
      }
      int size = end - start;
      if (size == 2 && path[start] == '.' && path[start + 1] == '.') {
        throw new IllegalArgumentException(
            escape(path) + " holds '..'; give the path from the site's root");
      }
      if (size > 1 || (size == 1 && path[start] != '.')) {
        if (length > 0) {
          clean[length++] = '/';
        }
        System.arraycopy(path, start, clean, length, size);
        length += size;
      }
    }
    return checked(Arrays.copyOf(clean, length));
  }

  private static FilePath checked(byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw new IllegalArgumentException(
          escape(Arrays.copyOf(bytes, 60)) + "... is longer than " + MAX_BYTES + " bytes");
    }
    return new FilePath(bytes);
  }

  /** The names, joined by slashes; empty for the root. */
  public byte[] toBytes() {
    return bytes.clone();
  }

  public boolean isRoot() {
    return bytes.length == 0;
  }

  /** The last name; the root for the root. */
  public FilePath name() {
    return new FilePath(Arrays.copyOfRange(bytes, lastSlash() + 1, bytes.length));
  }

  /** All but the last name; the root for the root. */
  public FilePath parent() {
    return new FilePath(Arrays.copyOf(bytes, Math.max(0, lastSlash())));
  }

  /**
   * This path followed by {@code child}.
   *
   * @throws IllegalArgumentException if the result is too long
   */
  public FilePath resolve(FilePath child) {
    if (isRoot() || child.isRoot()) {
      return isRoot() ? child : this;
    }
    byte[] joined = Arrays.copyOf(bytes, bytes.length + 1 + child.bytes.length);
    joined[bytes.length] = '/';
    System.arraycopy(child.bytes, 0, joined, bytes.length + 1, child.bytes.length);
    return checked(joined);
  }

  /** Whether this is {@code ancestor} or lies below it, by whole names. */
  public boolean startsWith(FilePath ancestor) {
    int length = ancestor.bytes.length;
    return length == 0
        || (bytes.length >= length
            && Arrays.equals(bytes, 0, length, ancestor.bytes, 0, length)
            && (bytes.length == length || bytes[length] == '/'));
  }

  private int lastSlash() {
    int index = bytes.length - 1;
    while (index >= 0 && bytes[index] != '/') {
      index--;
    }
    return index;
  }

  @Override
  public int compareTo(FilePath other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FilePath path && Arrays.equals(bytes, path.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  /** The path for people and logs, as {@link #escape} shows it; {@code .} for the root. */
  @Override
  public String toString() {
    return isRoot() ? "." : escape(bytes);
  }

  /**
   * Shows a name as one line that is safe on a terminal. A backslash becomes {@code \\}, a newline
   * {@code \n}, and each byte of another control character or of invalid UTF-8 {@code \xNN}.
   */
  public static String escape(byte[] name) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer input = ByteBuffer.wrap(name);
    CharBuffer decoded = CharBuffer.allocate(name.length);
    StringBuilder text = new StringBuilder(name.length);
    while (input.hasRemaining()) {
      CoderResult result = decoder.decode(input, decoded.clear(), true);
      for (decoded.flip(); decoded.hasRemaining(); ) {
        appendEscaped(text, decoded.get());
      }
      if (result.isError()) {
        appendHex(text, input.get());
      }
    }
    return text.toString();
  }

  private static void appendEscaped(StringBuilder text, char c) {
    int type = Character.getType(c);
    if (c == '\\' || c == '\n') {
      text.append(c == '\n' ? "\\n" : "\\\\");
    } else if (type == Character.CONTROL
        || type == Character.FORMAT
        || type == Character.LINE_SEPARATOR
        || type == Character.PARAGRAPH_SEPARATOR) {
      for (byte b : String.valueOf(c).getBytes(UTF_8)) {
        appendHex(text, b);
      }
    } else {
      text.append(c);
    }
  }

  private static void appendHex(StringBuilder text, byte b) {
    text.append("\\x").append(HexFormat.of().toHexDigits(b));
  }
}
