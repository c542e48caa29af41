package org.enablegrid.transfer.testing;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.enablegrid.transfer.model.FilePath;

/** Makes and compares files. */
public final class Trees {
  private Trees() {}

  public static Path write(Path file, int sizeBytes) throws IOException {
    byte[] bytes = new byte[sizeBytes];
    new SplittableRandom(sizeBytes + file.getFileName().hashCode()).nextBytes(bytes);
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes);
  }

  /** Makes files that each hold their own path. A path that ends in a slash is a directory. */
  public static void make(Path top, String... paths) throws IOException {
    for (String path : paths) {
      Path entry = top.resolve(path);
      Files.createDirectories(path.endsWith("/") ? entry : entry.getParent());
      if (!path.endsWith("/")) {
        Files.writeString(entry, path);
      }
    }
  }

  /** Changes a file's content, but neither its size nor its time. */
  public static void rot(Path file) throws IOException {
    FileTime modified = Files.getLastModifiedTime(file);
    byte[] bytes = Files.readAllBytes(file);
    bytes[0] ^= 1;
    Files.setLastModifiedTime(Files.write(file, bytes), modified);
  }

  /** The paths of all that lies below a directory. */
  public static List<String> paths(Path top) throws IOException {
    return describe(top).keySet().stream().filter(path -> !path.isEmpty()).toList();
  }

  /** Every name below a directory, hidden ones too, with kind, mode, time and content. */
  public static Map<String, String> describe(Path top) throws IOException {
    Map<String, String> entries = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(top)) {
      for (Path path : paths.toList()) {
        entries.put(FilePath.escape(NativePaths.toBytes(top.relativize(path))), describeOne(path));
      }
    }
    return entries;
  }

  private static String describeOne(Path path) throws IOException {
    if (Files.isSymbolicLink(path)) {
      return "link to " + Files.readSymbolicLink(path);
    }
    String content =
        Files.isRegularFile(path)
            ? "crc " + Crc32c.of(ByteBuffer.wrap(Files.readAllBytes(path)))
            : "no data";
    return mode(path) + " " + Files.getLastModifiedTime(path) + " " + content;
  }

  public static String mode(Path path) throws IOException {
    return Integer.toOctalString((int) Files.getAttribute(path, "unix:mode") & 07777);
  }

  public static List<String> names(Path directory) throws IOException {
    try (Stream<Path> paths = Files.list(directory)) {
      return paths.map(path -> path.getFileName().toString()).sorted().toList();
    }
  }
}
