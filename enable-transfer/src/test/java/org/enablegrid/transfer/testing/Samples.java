package org.enablegrid.transfer.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What earlier releases stored and sent, from {@code src/test/resources/samples}. */
public final class Samples {
  public static final Path VERSION_1 = Path.of("src/test/resources/samples/1");

  private Samples() {}

  /** A copy of a sample directory, which a test may change. */
  public static Path copy(String name, Path to) throws IOException {
    Path from = VERSION_1.resolve(name);
    try (Stream<Path> paths = Files.walk(from)) {
      for (Path path : paths.toList()) {
        Path target = to.resolve(from.relativize(path));
        if (Files.isDirectory(path)) {
          Files.createDirectories(target);
        } else {
          Files.copy(path, target);
        }
      }
    }
    return to;
  }
}
