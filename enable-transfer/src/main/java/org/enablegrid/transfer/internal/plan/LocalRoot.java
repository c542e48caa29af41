package org.enablegrid.transfer.internal.plan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.enablegrid.transfer.internal.names.NativePaths;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;

/**
 * A local location as an existing directory and a path below it. The user's own path may go through
 * links; nothing below the directory is followed. The factories block.
 */
record LocalRoot(Path directory, FilePath path) {
  /** For something that is read or removed, which may itself be a link. */
  static LocalRoot ofSource(Location location) {
    Path path = location.localPath().orElseThrow();
    return location.isContents()
        ? nearest(path, FilePath.ROOT)
        : nearest(parentOf(path), nameOf(path));
  }

  /** As in cp, {@code link/} is the directory that the link leads to. */
  static LocalRoot ofCopied(Location location) {
    return location.isDirectory() && Files.isSymbolicLink(location.localPath().orElseThrow())
        ? ofDestination(location)
        : ofSource(location);
  }

  /** For a directory to enter, or a name to make. */
  static LocalRoot ofDestination(Location location) {
    return nearest(location.localPath().orElseThrow(), FilePath.ROOT);
  }

  /** The last name of a location; the root for the contents of a directory. */
  static FilePath nameOf(Location location) {
    return location.isContents()
        ? FilePath.ROOT
        : location.localPath().map(LocalRoot::nameOf).orElse(location.sitePath().name());
  }

  private static LocalRoot nearest(Path directory, FilePath below) {
    Path parent = parentOf(directory);
    return parent.equals(directory) || Files.isDirectory(directory)
        ? new LocalRoot(directory, below)
        : nearest(parent, nameOf(directory).resolve(below));
  }

  private static Path parentOf(Path path) {
    Path parent = path.getParent();
    return parent != null ? parent : path.isAbsolute() ? path : Path.of("");
  }

  private static FilePath nameOf(Path path) {
    return FilePath.of(NativePaths.toBytes(requireNonNull(path.getFileName())));
  }

  /** The same place from as high up as can be read, so that its links may lead anywhere. */
  LocalRoot widened() throws IOException {
    Path top = directory.toRealPath();
    FilePath below = path;
    while (top.getParent() != null && Files.isReadable(top.getParent())) {
      below = nameOf(top).resolve(below);
      top = parentOf(top);
    }
    return new LocalRoot(top, below);
  }

  Path realPath() throws IOException {
    return directory.toRealPath().resolve(NativePaths.toPath(path.toBytes()));
  }
}
