package org.enablegrid.transfer.internal.local;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.FilePath;

/** Which files are on their way into one storage, for those who relay them. Thread-safe. */
final class Arrivals {
  /** How far apart in time a site and its relay may begin a file. */
  static final long GRACE_NANOS = 10_000_000_000L;

  private static final int MAX_DECLINED = 16_384;

  /** When files were turned down, the oldest first. */
  private final Map<FilePath, Long> declinedAtNanos = new LinkedHashMap<>();

  private final Map<FilePath, Integer> writers = new ConcurrentHashMap<>();
  private final Map<FilePath, List<Runnable>> watchers = new ConcurrentHashMap<>();

  void expect(FilePath path) {
    writers.merge(path, 1, Integer::sum);
    changed(path);
  }

  /** The file is in place, or will not come. */
  void settle(FilePath path) {
    writers.computeIfPresent(path, (key, count) -> count == 1 ? null : count - 1);
    changed(path);
  }

  /** The file has failed, or another keeps its place. */
  synchronized void decline(FilePath path) {
    declinedAtNanos.remove(path);
    declinedAtNanos.put(path, System.nanoTime());
    if (declinedAtNanos.size() > MAX_DECLINED) {
      declinedAtNanos.remove(declinedAtNanos.keySet().iterator().next());
    }
  }

  synchronized boolean wasJustDeclined(FilePath path) {
    Long atNanos = declinedAtNanos.get(path);
    return atNanos != null && System.nanoTime() - atNanos < GRACE_NANOS;
  }

  boolean isExpected(FilePath path) {
    return writers.containsKey(path);
  }

  void changed(FilePath path) {
    watchers.getOrDefault(path, List.of()).forEach(Runnable::run);
  }

  /** Runs a brief task at each change, on any thread, until the returned one is run. */
  Runnable watch(FilePath path, Runnable watcher) {
    watchers.merge(
        path,
        List.of(watcher),
        (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
    return () ->
        watchers.computeIfPresent(
            path,
            (key, all) ->
                all.size() == 1
                    ? null
                    : all.stream().filter(other -> !other.equals(watcher)).toList());
  }
}
