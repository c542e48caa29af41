package org.enablegrid.transfer.testing;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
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
