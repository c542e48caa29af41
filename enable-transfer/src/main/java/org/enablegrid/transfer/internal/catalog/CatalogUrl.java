package org.enablegrid.transfer.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariConfig;
import org.enablegrid.transfer.model.FilePath;
import org.jspecify.annotations.Nullable;

/** A catalogue's JDBC URL, which may hold a password. */
public record CatalogUrl(String text) {
  private static final String SQLITE = "jdbc:sqlite:";
  private static final String POSTGRESQL = "jdbc:postgresql:";
  private static final int MAX_CONNECTIONS = 6;
  private static final String SQLITE_OPEN_READWRITE = "2";

  public CatalogUrl {
    if (!text.startsWith(SQLITE) && !text.startsWith(POSTGRESQL)) {
      throw new IllegalArgumentException(
          "a catalogue is jdbc:sqlite:FILE or jdbc:postgresql://HOST/DATABASE?user=NAME");
    }
    if (text.matches("jdbc:postgresql://[^?]*@.*")) {
      throw new IllegalArgumentException(
          "PostgreSQL takes no user before the host; write ?user=NAME, and keep the password in ~/.pgpass");
    }
    // The driver would log any other shape whole, with its password.
    if (text.startsWith(POSTGRESQL)
        && !text.matches("(?s)jdbc:postgresql:(//[^/?]+/)?[^/?]*(\\?.*)?")) {
      throw new IllegalArgumentException(
          "name one database after the host, as jdbc:postgresql://HOST/DATABASE?user=NAME");
    }
    if (text.matches("jdbc:sqlite:(file:)?(:memory:)?(\\?.*)?")) {
      throw new IllegalArgumentException("a catalogue needs a file; write jdbc:sqlite:FILE");
    }
  }

  boolean isSqlite() {
    return text.startsWith(SQLITE);
  }

  HikariConfig poolConfig(boolean mayCreate) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(text);
    // Without a name, the pool would count itself in a system property.
    config.setPoolName("enable-catalog");
    config.setMinimumIdle(1);
    config.setMaximumPoolSize(MAX_CONNECTIONS);
    config.setConnectionTimeout(5000);
    if (isSqlite()) {
      config.setDriverClassName("org.sqlite.JDBC");
      config.addDataSourceProperty("busy_timeout", "30000");
      config.addDataSourceProperty("foreign_keys", "true");
      if (!mayCreate) {
        config.addDataSourceProperty("open_mode", SQLITE_OPEN_READWRITE);
      }
      config.addDataSourceProperty("jdbc.get_generated_keys", "false");
    } else {
      config.setDriverClassName("org.postgresql.Driver");
      config.addDataSourceProperty("ApplicationName", "egrid");
      config.addDataSourceProperty("reWriteBatchedInserts", "true");
      config.addDataSourceProperty("socketTimeout", "600");
      config.addDataSourceProperty("tcpKeepAlive", "true");
      // A frozen worker must lose the writer's lock. Statistics lag behind a table that fills in
      // seconds, and every query here has its index.
      config.setConnectionInitSql(
          "SET idle_in_transaction_session_timeout = '20s'; SET enable_seqscan = off; SET jit = off");
    }
    return config;
  }

  /** A driver's message on one line, without the password. */
  String scrub(@Nullable String message) {
    return String.valueOf(message).replace(text, toString()).replaceAll("\\s+", " ");
  }

  @Override
  public String toString() {
    return FilePath.escape(text.replaceFirst("(?is)(\\?|[;&]password=).*", "").getBytes(UTF_8));
  }
}
