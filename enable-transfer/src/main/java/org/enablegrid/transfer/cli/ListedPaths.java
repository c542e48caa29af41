package org.enablegrid.transfer.cli;

import java.nio.file.Path;
import java.util.Arrays;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;

/** Reads the paths that lists hold, which start at the source or the destination. */
final class ListedPaths {
  private final FilePath base;

  /**
   * @param top where the paths start; if it is a local directory, they may also be absolute
   */
  ListedPaths(Location top) {
    Path path = top.localPath().map(local -> local.toAbsolutePath().normalize()).orElse(null);
    this.base = path == null ? top.sitePath() : FilePath.of(OsText.encode(OsText.of(path)));
  }

  /** An absolute path that leads into the top, as {@code find} prints them, is cut to fit. */
  FilePath parse(String text) {
    FilePath path;
    try {
      path = FilePath.of(OsText.encode(text));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          OsText.quote(text) + " holds '..' or a NUL, or is too long; give a path inside the tree",
          e);
    }
    if (!text.startsWith("/") || !path.startsWith(base)) {
      return path;
    }
    byte[] bytes = path.toBytes();
    return FilePath.of(Arrays.copyOfRange(bytes, base.toBytes().length, bytes.length));
  }
}
