package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.enablegrid.transfer.replica.Replica;

/** Says which catalogue is meant. It loads none of the catalogue's libraries. */
final class CatalogOption {
  static final Option CATALOG =
      Option.value(
          "--catalog",
          "JDBC-URL",
          "Use this catalogue, in place of $EGRID_CATALOG or the SQLite file in $EGRID_HOME.");
  static final Option DETACH =
      Option.flag("--detach", "Queue a copy between sites for 'egrid reconcile', and return.");

  private CatalogOption() {}

  static String url(Arguments arguments, Context context) throws IOException {
    Optional<String> named = named(CATALOG, arguments, context);
    if (named.isPresent()) {
      return named.get();
    }
    Path file = context.environment().stateDirectory().resolve("catalog.db");
    try {
      Files.createDirectories(
          context.environment().stateDirectory(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (IOException e) {
      throw Failures.cannot("write", file, e);
    }
    // As a URI, so that any byte of the path survives.
    return "jdbc:sqlite:" + file.toAbsolutePath().toUri();
  }

  static boolean isInGrid(String operand) {
    return operand.startsWith(Replica.GRID + ":");
  }

  static Optional<String> named(Option option, Arguments arguments, Context context) {
    return arguments
        .get(option, text -> text)
        .or(() -> context.environment().get("EGRID_CATALOG"))
        .map(TextFile::trim);
  }
}
