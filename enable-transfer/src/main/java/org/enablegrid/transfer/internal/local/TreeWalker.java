package org.enablegrid.transfer.internal.local;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.storage.DirectoryReader;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;

/** Walks trees depth first, holding one open directory per level. Blocks; one thread at a time. */
final class TreeWalker implements Closeable {
  /** An entry, to be told to the listener on its own thread. */
  interface Step extends Consumer<Listing.Events> {}

  private record Level(FilePath relative, DirectoryReader reader) {}

  private final Storage storage;
  private final List<FilePath> roots;
  private final int depth;
  private final ArrayDeque<Level> levels = new ArrayDeque<>();
  private @Nullable FilePath toEnter;
  private int root = -1;

  TreeWalker(Storage storage, List<FilePath> roots, int depth) {
    this.storage = storage;
    this.roots = roots;
    this.depth = Math.min(depth, Listing.MAX_DEPTH);
  }

  /** The next entry; null after the last. */
  @Nullable Step next() throws IOException {
    FilePath entering = toEnter;
    toEnter = null;
    if (entering != null) {
      try {
        enter(entering);
      } catch (IOException | IllegalArgumentException e) {
        return unreadable(entering, e);
      }
    }
    for (Level level = levels.peek(); level != null; level = levels.peek()) {
      try {
        FileInfo info = level.reader.next();
        if (info != null) {
          return found(info, level.relative.resolve(info.path().name()));
        }
      } catch (IOException | IllegalArgumentException e) {
        levels.pop().reader.close();
        return unreadable(level.relative, e);
      }
      levels.pop().reader.close();
    }
    return root + 1 < roots.size() ? nextRoot() : null;
  }

  private Step nextRoot() {
    FilePath path = roots.get(++root);
    try {
      return found(storage.stat(path).orElseThrow(() -> Failures.notFound(path)), FilePath.ROOT);
    } catch (IOException e) {
      return unreadable(FilePath.ROOT, e);
    }
  }

  private void enter(FilePath relative) throws IOException {
    FilePath path = roots.get(root).resolve(relative);
    if (levels.size() == Listing.MAX_DEPTH - 1) {
      throw new IllegalArgumentException(
          path + " lies " + Listing.MAX_DEPTH + " directories deep; copy it on its own");
    }
    levels.push(new Level(relative, storage.list(path)));
  }

  private Step found(FileInfo info, FilePath relative) {
    if (info.kind() == FileInfo.Kind.DIRECTORY && levels.size() < depth) {
      toEnter = relative;
    }
    int index = root;
    FileInfo entry = info.withPath(relative);
    return events -> events.entry(index, entry);
  }

  private Step unreadable(FilePath relative, Exception cause) {
    int index = root;
    return events -> events.unreadable(index, relative, Failures.from(cause));
  }

  @Override
  public void close() throws IOException {
    while (!levels.isEmpty()) {
      levels.pop().reader.close();
    }
  }
}
