package org.enablegrid.transfer.internal.endpoint;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Questions about paths that {@link FilePath} leaves to its users. */
public final class FilePaths {
  private FilePaths() {}

  /** What follows {@code ancestor} in a path that starts with it. */
  public static FilePath below(FilePath ancestor, FilePath path) {
    byte[] bytes = path.toBytes();
    return FilePath.of(Arrays.copyOfRange(bytes, ancestor.toBytes().length, bytes.length));
  }

  /** The path itself or the nearest directory above it that is in the set; null if none is. */
  public static @Nullable FilePath nearestIn(Set<FilePath> set, FilePath path) {
    FilePath at = path;
    while (!set.contains(at)) {
      if (at.isRoot()) {
        return null;
      }
      at = at.parent();
    }
    return at;
  }

  /** Those of the set that lie inside a directory, in order. */
  public static List<FilePath> inside(NavigableSet<FilePath> set, FilePath directory) {
    List<FilePath> found = new ArrayList<>();
    int length = directory.toBytes().length;
    for (FilePath path : set.tailSet(directory, false)) {
      // Names such as "run.log" sort between "run" and "run/a".
      if (path.startsWith(directory)) {
        found.add(path);
      } else if (Arrays.mismatch(path.toBytes(), directory.toBytes()) < length) {
        break;
      }
    }
    return found;
  }

  public static TransferException tooLong(FilePath directory) {
    return new TransferException(
        TransferException.Code.INVALID,
        "a path below " + directory + " is over " + FilePath.MAX_BYTES + " bytes long; shorten it");
  }

  public static int depth(FilePath path) {
    int depth = path.isRoot() ? 0 : 1;
    for (byte b : path.toBytes()) {
      depth += b == '/' ? 1 : 0;
    }
    return depth;
  }
}
