package org.enablegrid.transfer.internal.overview;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.enablegrid.transfer.internal.catalog.Catalog;
import org.enablegrid.transfer.internal.catalog.CatalogUrl;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.meter.ReplicaMeters;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.GridStatus;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a catalogue when someone looks, at most every few seconds. One that is away or slow holds
 * up nobody for long. Thread-safe.
 */
public final class CatalogWatch implements ReplicaMeters.Source, AutoCloseable {
  private static final long FRESH_NANOS = 3_000_000_000L;
  private static final long PATIENCE_NANOS = 3_000_000_000L;
  private static final long SILENCE_NANOS = 60_000_000_000L;
  private static final Logger LOG = LoggerFactory.getLogger(CatalogWatch.class);

  /**
   * @param overview the last that could be read
   * @param problem why there is none newer
   */
  record Look(@Nullable Overview overview, @Nullable String problem) {}

  private final @Nullable CatalogUrl named;
  private final Path defaultFile;

  private @Nullable Catalog catalog;
  private Look last = new Look(null, null);
  private boolean reading;
  private boolean closed;

  /** When the reading that is under way began, or else the last one ended. */
  private long changedNanos = System.nanoTime() - FRESH_NANOS;

  /**
   * @param named null for the default file, which may appear at any time
   */
  public CatalogWatch(@Nullable CatalogUrl named, Path defaultFile) {
    this.named = named;
    this.defaultFile = defaultFile;
  }

  /** While this is false, none of the catalogue's libraries is loaded. */
  public boolean hasCatalog() {
    return named != null || Files.exists(defaultFile);
  }

  /** Waits a little for a reading under way, and then makes do with the one before. */
  synchronized Look look() {
    if (!reading && !closed && System.nanoTime() - changedNanos >= FRESH_NANOS) {
      // Not on the server's pool, whose threads may all be waiting here.
      Thread reader = new Thread(this::read, "enable-catalog-watch");
      reader.setDaemon(true);
      reader.start();
      reading = true;
      changedNanos = System.nanoTime();
    }
    try {
      while (reading && System.nanoTime() - changedNanos < PATIENCE_NANOS) {
        TimeUnit.NANOSECONDS.timedWait(this, changedNanos + PATIENCE_NANOS - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    boolean silent =
        reading && (last.overview == null || System.nanoTime() - changedNanos > SILENCE_NANOS);
    return silent && last.problem == null
        ? new Look(last.overview, "the catalogue has not answered yet")
        : last;
  }

  private void read() {
    try {
      end(Overview.of(opened()), null);
    } catch (TransferException | RuntimeException e) {
      end(null, Failures.from(e).getMessage());
    } catch (NoClassDefFoundError e) {
      end(
          null,
          "reading a catalogue needs the optional dependencies that docs/library.md lists, and "
              + e.getMessage()
              + " is absent");
    }
  }

  /** Only the one reading under way calls this. */
  private Catalog opened() throws TransferException {
    synchronized (this) {
      if (catalog != null) {
        return catalog;
      }
    }
    Catalog fresh =
        Catalog.openAsItIs(
            named != null
                ? named
                : new CatalogUrl("jdbc:sqlite:" + defaultFile.toAbsolutePath().toUri()));
    synchronized (this) {
      catalog = fresh;
    }
    return fresh;
  }

  private synchronized void end(@Nullable Overview overview, @Nullable String problem) {
    if (problem != null && last.problem == null && !closed) {
      LOG.warn(problem);
    }
    last = new Look(overview == null ? last.overview : overview, problem);
    reading = false;
    changedNanos = System.nanoTime();
    notifyAll();
    if (closed || problem != null) {
      disconnect();
    }
  }

  private void disconnect() {
    if (catalog != null) {
      catalog.close();
      catalog = null;
    }
  }

  @Override
  public boolean isUp() {
    return look().problem == null;
  }

  @Override
  public Optional<GridStatus> status() {
    return Optional.ofNullable(look().overview).map(Overview::status);
  }

  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
  }
}
