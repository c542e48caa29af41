package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** The root of the server that runs with this home, wherever that was configured. Only a hint. */
final class ServedRoot {
  private ServedRoot() {}

  /** Leaves word of the root, or that none is served. */
  static void note(Optional<Path> root, Environment environment) {
    try {
      if (root.isPresent()) {
        Files.write(file(environment), OsText.encode(OsText.of(root.get().toAbsolutePath())));
      } else {
        Files.deleteIfExists(file(environment));
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(ServedRoot.class).debug("cannot note the server's root", e);
    }
  }

  static Optional<Path> find(Environment environment) {
    try {
      return Optional.of(OsText.toPath(OsText.decode(Files.readAllBytes(file(environment)))))
          .filter(Path::isAbsolute);
    } catch (IOException | IllegalArgumentException unknown) {
      return Optional.empty();
    }
  }

  private static Path file(Environment environment) {
    return environment.stateDirectory().resolve("served-root");
  }
}
