package org.enablegrid.transfer.internal.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.internal.endpoint.FilePaths;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Selection;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/** Narrows a request's origins to the pairs and paths of its selection, and follows their links. */
final class SelectedOrigins {

  private final TransferRequest request;
  private final Loop loop;
  private final BooleanSupplier stopped;
  private final @Nullable NavigableSet<FilePath> paths;
  private final List<Origin> selected = new ArrayList<>();

  private SelectedOrigins(TransferRequest request, Loop loop, BooleanSupplier stopped) {
    this.request = request;
    this.loop = loop;
    this.stopped = stopped;
    this.paths = request.selection().paths().map(TreeSet::new).orElse(null);
  }

  /**
   * @throws IllegalArgumentException if the selection makes a path too long
   */
  static List<Origin> of(
      TransferRequest request, List<Origin> origins, Loop loop, BooleanSupplier stopped) {
    SelectedOrigins result = new SelectedOrigins(request, loop, stopped);
    origins.forEach(result::add);
    return result.selected;
  }

  private void add(Origin origin) {
    Endpoint source =
        request.selection().followLinks()
            ? new FollowedLinks(origin, loop, stopped)
            : origin.source();
    List<Origin.Item> together = new ArrayList<>();
    int rootBytes = Listing.FULL_ROOTS_BYTES;
    for (Origin.Item item : items(origin)) {
      if (paths != null && FilePaths.nearestIn(paths, item.prefix()) == null) {
        addPartsOf(item, source, paths);
        continue;
      }
      if (rootBytes >= Listing.FULL_ROOTS_BYTES) {
        together = new ArrayList<>();
        selected.add(new Origin(source, together));
        rootBytes = 0;
      }
      together.add(item);
      rootBytes += item.path().toBytes().length + Integer.BYTES;
    }
  }

  private List<Origin.Item> items(Origin origin) {
    List<Selection.Pair> pairs = request.selection().pairs().orElse(null);
    List<Origin.Item> items = new ArrayList<>();
    for (Origin.Item item : origin.items()) {
      if (pairs != null) {
        pairs.forEach(pair -> items.add(item.below(pair.source(), pair.destination())));
      } else if (request.sources().size() > 1) {
        items.add(new Origin.Item(item.location(), item.path(), item.name(), item.name()));
      } else {
        items.add(item);
      }
    }
    return items;
  }

  private void addPartsOf(Origin.Item item, Endpoint source, NavigableSet<FilePath> named) {
    List<FilePath> parts = new ArrayList<>();
    for (FilePath path : FilePaths.inside(named, item.prefix())) {
      if (FilePaths.nearestIn(named, path.parent()) == null) {
        parts.add(FilePaths.below(item.prefix(), path));
      }
    }
    if (!parts.isEmpty()) {
      selected.add(new Origin(new NamedFiles(source, loop, parts), List.of(item)));
    }
  }
}
