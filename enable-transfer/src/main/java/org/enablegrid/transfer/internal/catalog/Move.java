package org.enablegrid.transfer.internal.catalog;

import java.sql.ResultSetMetaData;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Copies a catalogue to another database, and retires the old one. */
public final class Move {
  private Move() {}

  /**
   * Nothing can write meanwhile, and afterwards the old one refuses every use. If this fails, the
   * old one stays in use.
   */
  public static void run(Catalog from, String jdbcUrl) throws TransferException {
    try (Catalog to = Catalog.open(jdbcUrl)) {
      if (to.url().equals(from.url())) {
        throw new TransferException(
            TransferException.Code.INVALID, "the catalogue is at " + to.url() + " already");
      }
      to.read(target -> checkEmpty(target.sql, to));
      from.change(
          source -> {
            to.change(
                target -> {
                  checkEmpty(target.sql, to);
                  Schema.TABLES.forEach(table -> copy(table, source.sql, target.sql));
                });
            source.sql.update("UPDATE catalogue SET moved_to = ?", to.url().toString());
          });
    }
  }

  private static boolean checkEmpty(Sql sql, Catalog catalog) throws TransferException {
    for (String table : Schema.TABLES) {
      if (sql.number("SELECT 1 FROM " + table + " LIMIT 1") > 0) {
        throw new TransferException(
            TransferException.Code.ALREADY_EXISTS,
            catalog.url() + " already holds a catalogue; move to an empty database");
      }
    }
    return true;
  }

  private static void copy(String table, Sql from, Sql to) {
    List<@Nullable Object[]> page = new ArrayList<>();
    from.each(
        "SELECT * FROM " + table,
        row -> {
          ResultSetMetaData columns = row.getMetaData();
          @Nullable Object[] values = new Object[columns.getColumnCount()];
          for (int i = 0; i < values.length; i++) {
            values[i] = row.getObject(i + 1);
            // SQLite has only numbers for them.
            if (values[i] instanceof Integer flag && isBoolean(columns.getColumnName(i + 1))) {
              values[i] = flag != 0;
            }
          }
          page.add(values);
          if (page.size() == Catalog.PAGE_FILES) {
            insert(table, page, to);
          }
        });
    insert(table, page, to);
  }

  private static boolean isBoolean(String column) {
    return column.equals("picked") || column.equals("reached");
  }

  private static void insert(String table, List<@Nullable Object[]> page, Sql to) {
    if (!page.isEmpty()) {
      String places = ", ?".repeat(page.get(0).length - 1);
      try (Sql.Batch batch = to.batch("INSERT INTO " + table + " VALUES (?" + places + ")")) {
        page.forEach(batch::add);
      }
      page.clear();
    }
  }
}
