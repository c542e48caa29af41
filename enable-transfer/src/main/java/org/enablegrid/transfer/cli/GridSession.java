package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.util.List;
import org.enablegrid.transfer.Replicas;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.replica.Replica;

/** The catalogue that a command names, with a client that knows all the user's sites. */
record GridSession(Connection connection, Replicas replicas) implements AutoCloseable {
  static GridSession open(Arguments arguments, Context context) throws IOException {
    return open(List.of(), arguments, context);
  }

  /** The operands are locations, which may be {@code grid:path}. */
  static GridSession open(List<String> operands, Arguments arguments, Context context)
      throws IOException {
    Locations parser = new Locations(context).withGrid();
    Connection connection = Connection.open(parser, operands, context);
    try {
      return new GridSession(
          connection, Replicas.open(CatalogOption.url(arguments, context), connection.client()));
    } catch (IOException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  /** The one operand; without it, the whole grid. */
  Location location() {
    return connection.locations().stream()
        .findFirst()
        .orElse(Location.of(Replica.GRID, FilePath.ROOT));
  }

  @Override
  public void close() {
    try (connection) {
      replicas.close();
    }
  }
}
