package org.enablegrid.transfer.internal.local;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.FilePath;

/** Which files are on their way into one storage, for those who relay them. Thread-safe. */
final class Arrivals {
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
