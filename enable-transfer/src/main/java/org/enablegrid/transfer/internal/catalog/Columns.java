package org.enablegrid.transfer.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.FilePath;
import org.jspecify.annotations.Nullable;

/** How values are stored. */
final class Columns {
  private Columns() {}

  static byte[] of(FilePath path) {
    return between("/", path, "");
  }

  /** All that is inside a directory sorts after this. */
  static byte[] firstInside(FilePath directory) {
    return between(directory.isRoot() ? "" : "/", directory, "/");
  }

  /** All that is inside a directory sorts before this, as 0 follows the slash. */
  static byte[] pastInside(FilePath directory) {
    return between(directory.isRoot() ? "" : "/", directory, "0");
  }

  private static byte[] between(String before, FilePath path, String after) {
    byte[] bytes = path.toBytes();
    return ByteBuffer.allocate(before.length() + bytes.length + after.length())
        .put(before.getBytes(UTF_8))
        .put(bytes)
        .put(after.getBytes(UTF_8))
        .array();
  }

  static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static <E extends Enum<E>> E constant(Class<E> type, String text) {
    return Enum.valueOf(type, text.toUpperCase(Locale.ROOT));
  }

  static String of(List<String> sites) {
    return String.join(",", sites);
  }

  static List<String> sites(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(",", -1));
  }

  /** For {@code IN}. */
  static String ids(Stream<Long> ids) {
    return ids.map(String::valueOf).collect(Collectors.joining(",", "(", ")"));
  }

  /** PostgreSQL refuses a NUL, and a peer's message may hold anything. */
  static @Nullable String message(@Nullable String text) {
    return text == null ? null : text.replace('\0', ' ');
  }
}
