package org.enablegrid.transfer.internal.catalog;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements on one connection, without JDBC's ceremony. */
record Sql(Connection connection) {
  /** Carries a failure out to {@link Catalog}, which words it. */
  static final class Failure extends RuntimeException {
    final SQLException reason;

    Failure(SQLException reason) {
      super(reason);
      this.reason = reason;
    }
  }

  interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  interface Visitor {
    void visit(ResultSet row) throws SQLException;
  }

  /** One statement, run for many rows when it is closed. */
  final class Batch implements AutoCloseable {
    private final String text;
    private final List<@Nullable Object[]> rows = new ArrayList<>();

    private Batch(String text) {
      this.text = text;
    }

    void add(@Nullable Object... values) {
      rows.add(values);
    }

    @Override
    public void close() {
      if (rows.isEmpty()) {
        return;
      }
      try (PreparedStatement statement = connection.prepareStatement(text)) {
        for (@Nullable Object[] values : rows) {
          bind(statement, values).addBatch();
        }
        statement.executeBatch();
        rows.clear();
      } catch (SQLException e) {
        throw new Failure(e);
      }
    }
  }

  Batch batch(String text) {
    return new Batch(text);
  }

  int update(String text, @Nullable Object... values) {
    try (PreparedStatement statement = connection.prepareStatement(text)) {
      return bind(statement, values).executeUpdate();
    } catch (SQLException e) {
      throw new Failure(e);
    }
  }

  void each(String text, Visitor visitor, @Nullable Object... values) {
    try (PreparedStatement statement = connection.prepareStatement(text)) {
      statement.setFetchSize(Catalog.PAGE_FILES);
      try (ResultSet rows = bind(statement, values).executeQuery()) {
        while (rows.next()) {
          visitor.visit(rows);
        }
      }
    } catch (SQLException e) {
      throw new Failure(e);
    }
  }

  <T> List<T> list(String text, Reader<T> reader, @Nullable Object... values) {
    List<T> found = new ArrayList<>();
    each(text, row -> found.add(reader.read(row)), values);
    return found;
  }

  List<Long> numbers(String text, @Nullable Object... values) {
    return list(text, row -> row.getLong(1), values);
  }

  /** The first row's; 0 without one. */
  long number(String text, @Nullable Object... values) {
    return numbers(text, values).stream().findFirst().orElse(0L);
  }

  /** Adds to a counter, and returns its new value. */
  long count(String counter, long amount) {
    update(
        "INSERT INTO counter VALUES (?, ?)"
            + " ON CONFLICT (name) DO UPDATE SET value = counter.value + excluded.value",
        counter,
        amount);
    return number("SELECT value FROM counter WHERE name = ?", counter);
  }

  private static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
