package org.enablegrid.internal.net;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.enablegrid.internal.util.DaemonThreads;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The ids of a site's revoked tokens: the names in one directory. Whatever a file holds, its name
 * revokes, so no damage brings a token back. Thread-safe.
 */
public final class Revocations {
  private static final long LOOK_EVERY_MILLIS = 200;

  /** A directory's time is coarse, and cached on NFS, so it is listed now and then regardless. */
  private static final int LOOKS_PER_LISTING = 4;

  private static final Logger LOG = LoggerFactory.getLogger(Revocations.class);

  private final @Nullable Path directory;
  private final Set<String> ids = ConcurrentHashMap.newKeySet();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private @Nullable FileTime listedAt;
  private int looks;
  private volatile boolean failing;

  /** A watch that is under way. */
  public interface Watch extends AutoCloseable {
    @Override
    void close();
  }

  /**
   * @param directory null for a site that is stored nowhere
   */
  Revocations(@Nullable Path directory) {
    this.directory = directory;
  }

  /** Does not block. A grant has the id of the token that it came from. */
  public boolean contains(Grant grant) {
    return ids.contains(grant.id());
  }

  /** False while the directory cannot be read, and a new revocation would be missed. */
  public boolean isCurrent() {
    return !failing;
  }

  /** Runs a brief task after each look, while any token is revoked. */
  public void afterEachLook(Runnable task) {
    listeners.add(task);
  }

  /** Follows the directory, on a thread that nothing else can hold up. */
  public Watch watch() {
    ScheduledExecutorService thread =
        Executors.newSingleThreadScheduledExecutor(new DaemonThreads("enable-revocations"));
    thread.scheduleWithFixedDelay(
        this::look, LOOK_EVERY_MILLIS, LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    return () -> DaemonThreads.stop(thread);
  }

  private void look() {
    try {
      // A site that could not make the directory has none to lose.
      if (directory != null
          && (listedAt != null || Files.exists(directory, LinkOption.NOFOLLOW_LINKS))) {
        FileTime changedAt = Files.getLastModifiedTime(directory);
        if (++looks % LOOKS_PER_LISTING == 0 || !changedAt.equals(listedAt)) {
          for (String id : TokenLedger.namesIn(directory)) {
            if (ids.add(id)) {
              LOG.info("The token {} is revoked", id);
            }
          }
          listedAt = changedAt;
        }
      }
      failing = false;
      if (!ids.isEmpty()) {
        listeners.forEach(Runnable::run);
      }
    } catch (IOException | RuntimeException e) {
      if (!failing) {
        LOG.warn(
            "Cannot follow the revoked tokens in {} ({}); bring that directory back",
            directory,
            e.toString());
      }
      failing = true;
    }
  }

  /** Blocks to add what is in the directory now. */
  void read() throws IOException {
    if (directory != null) {
      ids.addAll(TokenLedger.namesIn(directory));
    }
  }
}
