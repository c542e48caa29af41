package org.enablegrid.transfer.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.enablegrid.transfer.internal.names.Glob;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Selection;

/** A selection's patterns and age, applied to paths as {@link Origin.Item#selected} gives them. */
final class Filter {
  private final List<Glob> includes;
  private final List<Glob> excludes;
  private final Duration minAge;
  private final Instant start;

  Filter(Selection selection, Instant start) {
    this.includes = selection.includes().stream().map(Glob::of).toList();
    this.excludes = selection.excludes().stream().map(Glob::of).toList();
    this.minAge = selection.minAge();
    this.start = start;
  }

  /** A directory that is not taken for its own sake may still hold something that is. */
  boolean takes(FilePath path, FileInfo info) {
    boolean directory = info.kind() == FileInfo.Kind.DIRECTORY;
    return matches(path, directory) && (directory || isOldEnough(info));
  }

  boolean matches(FilePath path, boolean directory) {
    return !covers(excludes, path, directory)
        && (includes.isEmpty() || covers(includes, path, directory));
  }

  /** Whether nothing at or below the path can be taken, so that it need not be readable. */
  boolean excludesTree(FilePath path) {
    return covers(excludes, path, true);
  }

  boolean isOldEnough(FileInfo info) {
    return minAge.isZero() || Duration.between(info.modified(), start).compareTo(minAge) >= 0;
  }

  private static boolean covers(List<Glob> globs, FilePath path, boolean directory) {
    if (globs.isEmpty() || path.isRoot()) {
      return false;
    }
    String[] names = new String(path.toBytes(), UTF_8).split("/", -1);
    for (Glob glob : globs) {
      if (glob.covers(names, directory)) {
        return true;
      }
    }
    return false;
  }
}
