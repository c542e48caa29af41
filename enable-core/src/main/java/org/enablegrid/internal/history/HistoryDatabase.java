package org.enablegrid.internal.history;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.enablegrid.internal.util.Json;
import org.enablegrid.internal.util.Struct;
import org.sqlite.JDBC;
import org.sqlite.SQLiteErrorCode;

/** A server's measurements, and the hosts that it was told to test, in SQLite. Thread-safe. */
public final class HistoryDatabase implements AutoCloseable {
  private static final int VERSION = 1;

  private static final List<String> SCHEMA =
      List.of(
          """
          CREATE TABLE IF NOT EXISTS samples (
            id INTEGER PRIMARY KEY, time_ms INTEGER NOT NULL,
            local TEXT NOT NULL, remote TEXT NOT NULL, direction TEXT NOT NULL, test TEXT NOT NULL,
            rtt_ms REAL, bottleneck_mbps REAL, json TEXT NOT NULL)
          """,
          "CREATE TABLE IF NOT EXISTS hosts (host TEXT PRIMARY KEY, json TEXT NOT NULL)",
          "PRAGMA user_version = " + VERSION);

  /** Numbers each test's samples from the newest. Those with a bottleneck are counted apart. */
  private static final String RANKED =
      """
      (SELECT id, json, row_number() OVER (
         PARTITION BY local, remote, direction, test, bottleneck_mbps IS NULL
         ORDER BY id DESC) AS recency FROM samples)
      """;

  /** The file is sound but not ours to touch. */
  public static final class NewerVersionException extends IOException {
    NewerVersionException(Path file, int version) {
      super(
          file
              + " has version "
              + version
              + " and this Enable reads up to "
              + VERSION
              + "; upgrade Enable or move the file away");
    }
  }

  /** The file is not a history, or not a whole one. A full or read-only disk is no damage. */
  public static final class DamagedException extends IOException {
    DamagedException(Path file, Exception cause) {
      super(file + " is damaged (" + cause.getMessage() + ")", cause);
    }
  }

  private interface Work {
    void run() throws SQLException;
  }

  private final Path file;
  private final Connection connection;

  private HistoryDatabase(Path file, Connection connection) {
    this.file = file;
    this.connection = connection;
  }

  /** Opens or creates the file. */
  public static HistoryDatabase open(Path file) throws IOException {
    try {
      // As a URI, since the driver would read a '?' in a plain path as the start of options.
      Connection connection =
          JDBC.createConnection("jdbc:sqlite:" + file.toUri(), new Properties());
      try {
        prepare(file, connection);
        return new HistoryDatabase(file, connection);
      } catch (SQLException | IOException e) {
        connection.close();
        throw e;
      }
    } catch (SQLException e) {
      throw failure(file, e);
    }
  }

  private static void prepare(Path file, Connection connection) throws SQLException, IOException {
    try (Statement statement = connection.createStatement()) {
      int version;
      try (ResultSet row = statement.executeQuery("PRAGMA user_version")) {
        version = row.next() ? row.getInt(1) : 0;
      }
      if (version > VERSION) {
        throw new NewerVersionException(file, version);
      }
      if (version < VERSION) {
        inTransaction(
            connection,
            () -> {
              for (String step : SCHEMA) {
                statement.execute(step);
              }
            });
      }
    }
  }

  /**
   * A full disk makes SQLite end a transaction by itself. The driver's own {@code commit} would
   * then fail for good, as it begins the next one only after a success.
   */
  private static void inTransaction(Connection connection, Work work) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("BEGIN");
      try {
        work.run();
        statement.execute("COMMIT");
      } catch (SQLException | RuntimeException e) {
        try {
          statement.execute("ROLLBACK");
        } catch (SQLException alreadyEnded) {
          e.addSuppressed(alreadyEnded);
        }
        throw e;
      }
    }
  }

  /** Adds all or none. */
  public synchronized void append(List<Sample> samples) throws IOException {
    try {
      inTransaction(connection, () -> insert(samples));
    } catch (SQLException e) {
      throw failure(file, e);
    }
  }

  private void insert(List<Sample> samples) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO samples VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)")) {
      for (Sample sample : samples) {
        Map<String, Object> members = SampleCodec.encode(sample);
        int column = 1;
        insert.setLong(column++, sample.millis());
        for (String name :
            List.of("local", "remote", "direction", "test", "rtt_ms", "bottleneck_mbps")) {
          insert.setObject(column++, members.get(name));
        }
        insert.setString(column, new String(Json.write(members), StandardCharsets.UTF_8));
        insert.executeUpdate();
      }
    }
  }

  /** Feeds the latest samples of each test of each path to a consumer, oldest first. */
  public void replay(int perTest, Consumer<Sample> consumer) throws IOException {
    query(
        "SELECT json FROM " + RANKED + " WHERE recency <= ? ORDER BY id",
        row -> consumer.accept(SampleCodec.sample(row)),
        perTest);
  }

  /** Feeds the latest samples, of whatever path, to a consumer, oldest first. */
  public void replayLatest(int count, Consumer<Sample> consumer) throws IOException {
    query(
        "SELECT json FROM (SELECT id, json FROM samples ORDER BY id DESC LIMIT ?) ORDER BY id",
        row -> consumer.accept(SampleCodec.sample(row)),
        count);
  }

  /** Deletes the samples that are older than a time, or beyond the latest of their test. */
  public void prune(long beforeMillis, int perTest) throws IOException {
    update(
        "DELETE FROM samples WHERE time_ms < ? OR id IN (SELECT id FROM "
            + RANKED
            + " WHERE recency > ?)",
        beforeMillis,
        perTest);
  }

  public void forEachHost(Consumer<Struct> consumer) throws IOException {
    query("SELECT json FROM hosts", consumer);
  }

  public void putHost(String host, Map<String, Object> entry) throws IOException {
    update(
        "INSERT OR REPLACE INTO hosts VALUES (?, ?)",
        host,
        new String(Json.write(entry), StandardCharsets.UTF_8));
  }

  public void removeHost(String host) throws IOException {
    update("DELETE FROM hosts WHERE host = ?", host);
  }

  private synchronized void query(String sql, Consumer<Struct> consumer, Object... values)
      throws IOException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          consumer.accept(Json.read(rows.getBytes(1)));
        }
      }
    } catch (SQLException e) {
      throw failure(file, e);
    } catch (IOException | RuntimeException badRow) {
      throw new DamagedException(file, badRow);
    }
  }

  private synchronized void update(String sql, Object... values) throws IOException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      statement.executeUpdate();
    } catch (SQLException e) {
      throw failure(file, e);
    }
  }

  private static void bind(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
  }

  private static IOException failure(Path file, SQLException cause) {
    // The plain error is that of a missing table or column.
    if (Stream.of(
            SQLiteErrorCode.SQLITE_CORRUPT,
            SQLiteErrorCode.SQLITE_NOTADB,
            SQLiteErrorCode.SQLITE_ERROR)
        .anyMatch(damage -> damage.code == cause.getErrorCode())) {
      return new DamagedException(file, cause);
    }
    return new IOException("cannot use the history in " + file + ": " + cause.getMessage(), cause);
  }

  @Override
  public synchronized void close() throws IOException {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(file, e);
    }
  }
}
