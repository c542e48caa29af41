package org.enablegrid.transfer.internal.catalog;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.model.TransferException;

/** An open catalogue. A call waits a minute for a database that is restarting. Thread-safe. */
public final class Catalog implements Store, AutoCloseable {
  /** The most files in one query, transaction or job. */
  public static final int PAGE_FILES = 2000;

  /** PostgreSQL cannot index much more. */
  public static final int MAX_PATH_BYTES = 2000;

  private static final long PATIENCE_NANOS = 60_000_000_000L;
  private static final long RETRY_MILLIS = 500;
  private static final int SQLITE_BUSY = 5;

  private final CatalogUrl url;
  private final HikariDataSource pool;
  private final long patienceNanos;

  /** Spares this process's writers SQLite's polling, and PostgreSQL's connections. */
  private final ReentrantLock writer = new ReentrantLock(true);

  private Catalog(CatalogUrl url, HikariDataSource pool, long patienceNanos) {
    this.url = url;
    this.patienceNanos = patienceNanos;
    this.pool = pool;
  }

  /**
   * Makes or upgrades its tables if need be.
   *
   * @throws IllegalArgumentException if the URL is neither SQLite's nor PostgreSQL's
   */
  public static Catalog open(String jdbcUrl) throws TransferException {
    return open(new CatalogUrl(jdbcUrl), true);
  }

  /** For an onlooker: nothing is made or upgraded, and a call does not wait out a restart. */
  public static Catalog openAsItIs(CatalogUrl url) throws TransferException {
    return open(url, false);
  }

  private static Catalog open(CatalogUrl url, boolean mayPrepare) throws TransferException {
    HikariDataSource pool;
    try {
      pool = new HikariDataSource(url.poolConfig(mayPrepare));
    } catch (RuntimeException e) {
      throw failure(url, e.getCause() instanceof SQLException cause ? cause : e);
    }
    boolean prepared = false;
    try {
      if (mayPrepare) {
        Schema.prepare(pool, url);
      } else if (!Schema.isCurrent(pool, url)) {
        throw new TransferException(
            TransferException.Code.NOT_FOUND,
            url + " holds no catalogue of this release; 'egrid rule list' makes or upgrades one");
      }
      prepared = true;
      return new Catalog(url, pool, mayPrepare ? PATIENCE_NANOS : 0);
    } catch (SQLException e) {
      throw failure(url, e);
    } catch (Sql.Failure e) {
      throw failure(url, e.reason);
    } finally {
      if (!prepared) {
        pool.close();
      }
    }
  }

  @Override
  public <T> T read(Query<T> query) throws TransferException {
    return persist(query, false);
  }

  @Override
  public <T> T write(Query<T> change) throws TransferException {
    try {
      writer.lockInterruptibly();
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    }
    try {
      return persist(change, true);
    } finally {
      writer.unlock();
    }
  }

  /** Throws if a newer release has upgraded the catalogue since it was opened, or it has moved. */
  public void checkUsable() throws TransferException {
    read(tables -> Schema.check(tables.sql, url));
  }

  private <T> T persist(Query<T> work, boolean writes) throws TransferException {
    long startNanos = System.nanoTime();
    while (true) {
      if (pool.isClosed()) {
        throw new IllegalStateException("this Replicas is closed");
      }
      SQLException failure;
      try (Connection connection = pool.getConnection()) {
        Tables tables = new Tables(new Sql(connection));
        return writes ? inTransaction(work, tables) : work.run(tables);
      } catch (SQLException e) {
        failure = e;
      } catch (Sql.Failure e) {
        failure = e.reason;
      }
      if (Thread.currentThread().isInterrupted()) {
        throw Failures.interrupted();
      } else if (!mayPass(failure) || System.nanoTime() - startNanos > patienceNanos) {
        throw failure(url, failure);
      }
      pause(RETRY_MILLIS);
    }
  }

  /** The pool rolls back what is left uncommitted. */
  private <T> T inTransaction(Query<T> work, Tables tables) throws SQLException, TransferException {
    Connection connection = tables.sql.connection();
    connection.setAutoCommit(false);
    tables.sql.update("UPDATE catalogue SET version = version");
    Schema.check(tables.sql, url);
    T result = work.run(tables);
    try {
      connection.commit();
    } catch (SQLException e) {
      // It may have been committed, so it must not be run again.
      throw failure(url, e);
    }
    return result;
  }

  /** A lost connection, a server that stops, starts or is full, or a lock held for too long. */
  private static boolean mayPass(SQLException failure) {
    return failure instanceof SQLTransientException
        || (failure.getErrorCode() & 0xFF) == SQLITE_BUSY
        || String.valueOf(failure.getSQLState()).matches("(08|40|57P|25P03|53300).*");
  }

  private static TransferException failure(CatalogUrl url, Exception cause) {
    boolean away = cause instanceof SQLException failure && mayPass(failure);
    return new TransferException(
        away ? TransferException.Code.UNREACHABLE : TransferException.Code.STORAGE,
        "cannot "
            + (away ? "reach" : "use")
            + " the catalogue "
            + url
            + ": "
            + url.scrub(cause.getMessage()),
        cause);
  }

  static void pause(long millis) throws TransferException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    }
  }

  CatalogUrl url() {
    return url;
  }

  DataSource dataSource() {
    return pool;
  }

  @Override
  public void close() {
    pool.close();
  }
}
