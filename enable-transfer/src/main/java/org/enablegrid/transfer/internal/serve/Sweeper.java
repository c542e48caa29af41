package org.enablegrid.transfer.internal.serve;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.sweep.Sweepable;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.storage.DirectoryReader;
import org.enablegrid.transfer.storage.Storage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Walks a server's tree from time to time, and has what was abandoned in it removed. */
public final class Sweeper implements AutoCloseable {
  private static final Duration FOREVER = Duration.ofDays(36_500);
  private static final Duration LONGEST_REST = Duration.ofDays(1);
  private static final Duration FIRST_REST = Duration.ofMinutes(10);

  /** At most 1,000 entries a second, which a shared file system does not notice. */
  private static final int ENTRIES_BETWEEN_PAUSES = 100;

  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);

  private final Storage storage;
  private final Sweepable sweepable;
  private final Duration keep;
  private final CountDownLatch closed = new CountDownLatch(1);
  private long entries;

  private Sweeper(Storage storage, Sweepable sweepable, Duration keep) {
    this.storage = storage;
    this.sweepable = sweepable;
    this.keep = keep;
  }

  /** Empty for a storage that looks after its own files, or if files are kept for ever. */
  public static Optional<Sweeper> start(Storage storage, Duration keep) {
    if (!(storage instanceof Sweepable sweepable) || keep.compareTo(FOREVER) >= 0) {
      return Optional.empty();
    }
    Sweeper sweeper = new Sweeper(storage, sweepable, keep);
    Thread thread = new Thread(sweeper::run, "enable-server-sweeper");
    thread.setDaemon(true);
    thread.start();
    return Optional.of(sweeper);
  }

  private void run() {
    Duration rest = Collections.min(List.of(keep, LONGEST_REST));
    for (boolean open = rest(Collections.min(List.of(rest, FIRST_REST))); open; open = rest(rest)) {
      sweep(FilePath.ROOT, 1);
    }
  }

  private void sweep(FilePath directory, int depth) {
    try (DirectoryReader reader = storage.list(directory)) {
      int removed = sweepable.removeAbandoned(directory, Instant.now().minus(keep), Long.MAX_VALUE);
      if (removed > 0) {
        LOG.info("Removed {} abandoned temporary file(s) from {}", removed, directory);
      }
      for (FileInfo entry = reader.next(); entry != null && goesOn(); entry = reader.next()) {
        if (entry.kind() == FileInfo.Kind.DIRECTORY && depth < Listing.MAX_DEPTH) {
          sweep(entry.path(), depth + 1);
        }
      }
    } catch (IOException goneOrUnreadable) {
      LOG.debug("Cannot sweep {}", directory, goneOrUnreadable);
    }
  }

  private boolean goesOn() {
    return rest(++entries % ENTRIES_BETWEEN_PAUSES == 0 ? PAUSE : Duration.ZERO);
  }

  /** Returns whether it is still open. */
  private boolean rest(Duration time) {
    try {
      return !closed.await(time.toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      close();
      return false;
    }
  }

  /** Does not wait for a disk that hangs. */
  @Override
  public void close() {
    closed.countDown();
  }
}
