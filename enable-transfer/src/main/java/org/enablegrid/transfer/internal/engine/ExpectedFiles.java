package org.enablegrid.transfer.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.enablegrid.transfer.internal.endpoint.FilePaths;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * The files for which a selection has checksums. One that the source lacks fails, so that a list
 * made in another directory cannot pass by verifying nothing.
 */
final class ExpectedFiles {
  private final Selection selection;
  private final Set<FilePath> unseen;
  private final Set<FilePath> reported = new HashSet<>();

  /** The tops of the trees that were listed, by their paths in the selection. */
  private final Map<FilePath, Route> trees = new HashMap<>();

  private @Nullable Route last;

  ExpectedFiles(Selection selection) {
    this.selection = selection;
    this.unseen = new HashSet<>(selection.checksums().keySet());
  }

  void seen(Route route) {
    if (!unseen.isEmpty()) {
      last = route;
      unseen.remove(route.selected());
      if (route.relative().isRoot() && !route.file()) {
        trees.put(route.selected(), route);
      }
    }
  }

  void unreadable(Route route) {
    if (!unseen.isEmpty()) {
      reported.add(route.selected());
    }
  }

  void failUnseen(Filter filter, BiConsumer<Route, TransferException> fail) {
    Set<FilePath> named = new HashSet<>(selection.paths().orElse(List.of(FilePath.ROOT)));
    boolean explained = !reported.isEmpty() || unseen.size() < selection.checksums().size();
    for (FilePath path : new TreeSet<>(unseen)) {
      FilePath top = FilePaths.nearestIn(trees.keySet(), path);
      if (top != null
          && filter.matches(path, false)
          && FilePaths.nearestIn(named, path) != null
          && FilePaths.nearestIn(reported, path) == null) {
        explained = true;
        fail.accept(
            requireNonNull(trees.get(top)).to(FilePaths.below(top, path)),
            new TransferException(
                TransferException.Code.NOT_FOUND,
                "it has a checksum but does not exist; give paths that start inside the source"));
      }
    }
    if (!explained && last != null) {
      fail.accept(
          last.to(FilePath.ROOT),
          new TransferException(
              TransferException.Code.NOT_FOUND,
              "no file has a checksum, so none was verified; give paths that start at the source"));
    }
  }
}
