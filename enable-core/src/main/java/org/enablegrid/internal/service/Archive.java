package org.enablegrid.internal.service;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.enablegrid.internal.history.Chronicle;
import org.enablegrid.internal.history.HistoryDatabase;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.internal.rpc.AdviceCodec;
import org.enablegrid.model.MonitoredHost;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a server's samples and hosts across restarts, in batches. Thread-safe. Until it is opened,
 * or if the database cannot be used, it keeps nothing and the server works from memory.
 */
final class Archive implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Archive.class);
  private static final int MAX_UNSAVED = 100_000;
  private static final int MIN_KEPT_PER_TEST = 50;
  private static final int CHRONICLED_SAMPLES = 10_000;

  private final BlockingQueue<Sample> unsaved = new LinkedBlockingQueue<>(MAX_UNSAVED);
  private final int replayedPerTest;
  private final int historyLength;
  private volatile @Nullable HistoryDatabase database;

  Archive(int historyLength) {
    this.historyLength = historyLength;
    // Up to two more may be suspects, which a series holds besides.
    replayedPerTest = historyLength + 2;
  }

  /** Opens the database and replays it. Only a file of a newer version is an error. */
  void open(
      Path directory, Consumer<Sample> samples, Chronicle chronicle, Consumer<MonitoredHost> hosts)
      throws IOException {
    Path file = directory.resolve("history.db");
    List<MonitoredHost> found = new ArrayList<>();
    try {
      try {
        HistoryDatabase opened = HistoryDatabase.open(file);
        database = opened;
        // First, since only they cannot be measured again.
        opened.forEachHost(entry -> found.add(AdviceCodec.host(entry)));
        opened.replay(replayedPerTest, samples);
        opened.replayLatest(CHRONICLED_SAMPLES, chronicle.restorer(historyLength));
      } catch (HistoryDatabase.DamagedException damage) {
        startAfresh(file, found, damage);
      }
    } catch (HistoryDatabase.NewerVersionException e) {
      throw e;
    } catch (IOException e) {
      LOG.warn("Going on without earlier measurements: {}", e.getMessage());
    } catch (NoClassDefFoundError e) {
      LOG.warn("Measurements will not survive a restart; add org.xerial:sqlite-jdbc to keep them");
    }
    found.forEach(hosts);
  }

  private void startAfresh(Path file, List<MonitoredHost> rescued, IOException damage)
      throws IOException {
    close();
    Path aside = file.resolveSibling(file.getFileName() + ".damaged");
    Files.move(file, aside, StandardCopyOption.REPLACE_EXISTING);
    LOG.warn(
        "{}; it is now {}, and a new one begins with the {} monitored hosts that could be read",
        damage.getMessage(),
        aside,
        rescued.size());
    database = HistoryDatabase.open(file);
    for (MonitoredHost host : rescued) {
      putHost(host);
    }
  }

  /** Queues a sample, without blocking. */
  void add(Sample sample) {
    if (database != null && !unsaved.offer(sample)) {
      LOG.debug("The history is not being written; dropped a sample of {}", sample.path());
    }
  }

  synchronized void flush() throws IOException {
    HistoryDatabase open = database;
    List<Sample> batch = new ArrayList<>();
    if (open != null && unsaved.drainTo(batch) > 0) {
      open.append(batch);
    }
  }

  void prune(long beforeMillis) throws IOException {
    HistoryDatabase open = database;
    if (open != null) {
      open.prune(beforeMillis, Math.max(MIN_KEPT_PER_TEST, replayedPerTest));
    }
  }

  void putHost(MonitoredHost host) throws IOException {
    HistoryDatabase open = database;
    if (open != null) {
      open.putHost(host.host(), AdviceCodec.encode(host));
    }
  }

  void removeHost(String host) throws IOException {
    HistoryDatabase open = database;
    if (open != null) {
      open.removeHost(host);
    }
  }

  @Override
  public synchronized void close() {
    try (HistoryDatabase open = database) {
      if (open != null) {
        flush();
      }
    } catch (IOException e) {
      LOG.warn("The latest measurements are lost: {}", e.getMessage());
    }
    database = null;
  }
}
