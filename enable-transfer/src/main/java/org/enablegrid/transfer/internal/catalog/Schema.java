package org.enablegrid.transfer.internal.catalog;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.enablegrid.transfer.model.TransferException;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Brings a database to this release's schema, and refuses one that this release may not use. */
final class Schema {
  static final int VERSION = 1;

  /** Each after those that it refers to. */
  static final List<String> TABLES =
      List.of(
          "counter",
          "site",
          "job_limit",
          "data_set",
          "listing",
          "rule",
          "file",
          "replica",
          "job",
          "scheduled_tasks");

  private static final int TRIES = 3;
  private static final long RIVAL_MILLIS = 700;

  private Schema() {}

  /** Flyway takes longer to start than most commands to run, so it is loaded only at need. */
  static void prepare(HikariDataSource pool, CatalogUrl url)
      throws SQLException, TransferException {
    for (int tries = 1; !isCurrent(pool, url); tries++) {
      try {
        Migration.run(pool, url);
      } catch (TransferException e) {
        // SQLite gives Flyway no lock, so of two first commands one may lose.
        if (tries == TRIES) {
          throw e;
        }
        Catalog.pause(RIVAL_MILLIS);
      }
      if (tries > TRIES) {
        throw new TransferException(
            TransferException.Code.STORAGE, url + " has lost its table 'catalogue'; restore it");
      }
    }
    if (url.isSqlite()) {
      try (Connection connection = pool.getConnection()) {
        new Sql(connection).each("PRAGMA journal_mode = WAL", row -> {});
      }
    }
  }

  static boolean isCurrent(HikariDataSource pool, CatalogUrl url)
      throws SQLException, TransferException {
    try (Connection connection = pool.getConnection()) {
      try (ResultSet table =
          connection.getMetaData().getTables(null, connection.getSchema(), "catalogue", null)) {
        if (!table.next()) {
          return false;
        }
      }
      return check(new Sql(connection), url) == VERSION;
    }
  }

  /** Returns the version, unless it is newer or the catalogue has moved. */
  static long check(Sql sql, CatalogUrl url) throws TransferException {
    long version = sql.number("SELECT version FROM catalogue");
    if (version > VERSION) {
      throw new TransferException(
          TransferException.Code.INCOMPATIBLE,
          "the catalogue "
              + url
              + " has version "
              + version
              + " and this release knows only version "
              + VERSION
              + "; use a newer egrid");
    }
    List<String> moved =
        sql.list(
            "SELECT moved_to FROM catalogue WHERE moved_to IS NOT NULL", row -> row.getString(1));
    if (!moved.isEmpty()) {
      throw new TransferException(
          TransferException.Code.INCOMPATIBLE,
          "the catalogue "
              + url
              + " has moved to "
              + moved.get(0)
              + "; use that, with --catalog or EGRID_CATALOG");
    }
    return version;
  }

  private static final class Migration {
    static void run(HikariDataSource pool, CatalogUrl url) throws TransferException {
      try {
        Flyway.configure(Schema.class.getClassLoader())
            .dataSource(pool)
            .locations("classpath:" + Schema.class.getPackageName().replace('.', '/'))
            .failOnMissingLocations(true)
            .load()
            .migrate();
      } catch (FlywayException e) {
        String why = url.scrub(e.getMessage());
        throw new TransferException(
            TransferException.Code.STORAGE,
            why.contains("non-empty schema")
                ? url + " holds other tables; give the catalogue a database of its own"
                : "cannot set up the catalogue " + url + ": " + why,
            e);
      }
    }
  }
}
