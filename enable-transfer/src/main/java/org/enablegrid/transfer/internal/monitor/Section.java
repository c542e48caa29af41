package org.enablegrid.transfer.internal.monitor;

import java.util.Map;
import java.util.Optional;

/** The data of one part of the dashboard. {@code dashboard.js} draws it, under the same name. */
public interface Section {
  /**
   * Maps, lists, numbers and text, or nothing if the viewer may not see this part. It may block,
   * and is called from several threads.
   */
  Optional<Map<String, ?>> contentFor(Viewer viewer);
}
