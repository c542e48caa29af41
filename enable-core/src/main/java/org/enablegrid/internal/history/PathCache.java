package org.enablegrid.internal.history;

import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.enablegrid.spi.AggregationPolicy;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A client's memory of paths: a table, kept in step with a file if it has one. Thread-safe. Trouble
 * with the file is logged once and fails nothing.
 */
public final class PathCache {
  private static final int MAX_PATHS = 10_000;
  private static final int MAX_UNSAVED = 2000;
  private static final long RECHECK_MILLIS = 1000;

  private final @Nullable CacheFile file;
  private final AggregationPolicy policy;
  private final InstantSource clock;
  private final Object saving = new Object();
  private final AtomicBoolean warned = new AtomicBoolean();
  private final List<Sample> unsaved = new ArrayList<>();
  private PathTable table;
  private @Nullable Object loadedStamp;
  private long checkedMillis;
  private boolean isSaving;

  public PathCache(@Nullable Path file, AggregationPolicy policy, InstantSource clock) {
    this.file = file == null ? null : new CacheFile(file);
    this.policy = policy;
    this.clock = clock;
    table = new PathTable(policy, PathTable.DEFAULT_HISTORY_LENGTH, MAX_PATHS);
  }

  /** Returns the table, with what other processes have saved up to a second ago. */
  public synchronized PathTable table() {
    if (file != null && !isSaving && Math.abs(clock.millis() - checkedMillis) >= RECHECK_MILLIS) {
      checkedMillis = clock.millis();
      Object stamp = file.stamp();
      if (stamp != null && !stamp.equals(loadedStamp)) {
        loadedStamp = stamp;
        load(file);
      }
    }
    return table;
  }

  /** Returns the number of paths in memory. Touches no disk. */
  public synchronized int size() {
    return table.size();
  }

  /** Remembers a sample, and returns whether {@link #save} has become due. Touches no disk. */
  public synchronized boolean add(Sample sample) {
    table.add(sample);
    if (file == null) {
      return false;
    }
    if (unsaved.size() == MAX_UNSAVED) {
      unsaved.remove(0);
    }
    unsaved.add(sample);
    return true;
  }

  /** Writes what is new. What cannot be written stays in memory. */
  public void save() {
    synchronized (saving) {
      List<Sample> batch;
      synchronized (this) {
        if (file == null || unsaved.isEmpty()) {
          return;
        }
        batch = new ArrayList<>(unsaved);
        unsaved.clear();
        isSaving = true;
      }
      try {
        file.append(batch, clock.millis());
        batch.clear();
      } catch (IOException | RuntimeException e) {
        warn(e);
      } finally {
        synchronized (this) {
          unsaved.addAll(0, batch);
          unsaved.subList(0, Math.max(0, unsaved.size() - MAX_UNSAVED)).clear();
          isSaving = false;
        }
      }
    }
  }

  private void load(CacheFile from) {
    try {
      List<Sample> samples = from.read();
      samples.addAll(unsaved);
      table = new PathTable(policy, PathTable.DEFAULT_HISTORY_LENGTH, MAX_PATHS);
      for (Sample sample : samples) {
        table.add(sample);
      }
    } catch (IOException e) {
      warn(e);
    }
  }

  private void warn(Exception cause) {
    if (!warned.getAndSet(true)) {
      LoggerFactory.getLogger(PathCache.class)
          .warn("Going on without the path cache {}: {}", file, cause.getMessage());
    }
  }
}
