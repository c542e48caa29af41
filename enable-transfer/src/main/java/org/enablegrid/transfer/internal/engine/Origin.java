package org.enablegrid.transfer.internal.engine;

import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Source;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;

/** What is copied from one source. */
public record Origin(Source source, List<Item> items) {
  /**
   * One location of the request.
   *
   * @param path where it lies in the source
   * @param name what it is called inside a destination directory; the root for {@code dir/.}
   */
  public record Item(Location location, FilePath path, FilePath name) {}
}
