package org.enablegrid.transfer.internal.engine;

import java.util.List;
import java.util.Optional;
import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;

/**
 * What is copied from one source.
 *
 * @param hostPath where the source's root lies on its host, if known; absolute links need it
 */
public record Origin(Endpoint source, List<Item> items, Optional<FilePath> hostPath) {
  public Origin(Endpoint source, List<Item> items) {
    this(source, items, Optional.empty());
  }

  /**
   * One location of the request.
   *
   * @param path where it lies in the source
   * @param name what it is called inside a destination directory; the root for {@code dir/.}
   * @param prefix what the paths of a selection, and of results, have before those below it
   */
  public record Item(Location location, FilePath path, FilePath name, FilePath prefix) {
    public Item(Location location, FilePath path, FilePath name) {
      this(location, path, name, FilePath.ROOT);
    }

    /** Something inside this item, as an item of its own. */
    Item below(FilePath child, FilePath newName) {
      return new Item(location.resolve(child), path.resolve(child), newName, prefix.resolve(child));
    }

    /** An entry's path as a selection names it. A file that is itself the source has its name. */
    FilePath selected(FilePath relative, boolean directory) {
      return relative.isRoot() && prefix.isRoot() && !directory ? name : prefix.resolve(relative);
    }
  }
}
