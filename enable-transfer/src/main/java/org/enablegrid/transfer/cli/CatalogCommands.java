package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.transfer.replica.GridStatus;

/** {@code egrid catalog move} and {@code forget}. */
final class CatalogCommands {
  private CatalogCommands() {}

  static final class Move extends GridCommand {
    @Override
    public Syntax syntax() {
      return syntax(
          List.of("JDBC-URL"),
          "Copies the catalogue to an empty database, SQLite or PostgreSQL. The old one keeps its rows, but from then on only names the new.");
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException {
      try (GridSession grid = GridSession.open(arguments, context)) {
        long files =
            grid.replicas().status().dataSets().stream().mapToLong(GridStatus.DataSet::files).sum();
        grid.replicas().moveTo(arguments.operands().get(0));
        context
            .console()
            .print(
                "Moved the catalogue, with "
                    + Format.count(files, "file")
                    + "; set EGRID_CATALOG to the new URL");
        if (context.console().isJson()) {
          context.console().json().put("files", files);
        }
      }
      return ExitCode.DONE;
    }
  }

  static final class Forget extends GridCommand {
    @Override
    public Syntax syntax() {
      return syntax(
          List.of("LOCATION"),
          """
          Drops the files of grid:path, or the replicas at SITE:path, with their checksums. No file \
          is touched, and what a rule still finds at its sites is taken in again.
          """);
    }

    @Override
    int runOnGrid(Arguments arguments, Context context) throws IOException {
      try (GridSession grid = GridSession.open(arguments.operands(), arguments, context)) {
        long count = grid.replicas().forget(grid.location());
        boolean files = CatalogOption.isInGrid(arguments.operands().get(0));
        context.console().print("Forgot " + Format.count(count, files ? "file" : "replica"));
        if (context.console().isJson()) {
          context.console().json().put("forgotten", count);
        }
      }
      return ExitCode.DONE;
    }
  }
}
