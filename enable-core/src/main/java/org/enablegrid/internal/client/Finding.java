package org.enablegrid.internal.client;

import java.util.List;
import org.enablegrid.internal.history.Estimate;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.Source;
import org.jspecify.annotations.Nullable;

/**
 * What a search found of a path.
 *
 * @param remark what to add to the advice's reason
 * @param serverResults the tests that a server has on record
 * @param decree a server's override, which is passed on as it is
 */
record Finding(
    PathKey path,
    Estimate estimate,
    Source source,
    String remark,
    List<Measurement> serverResults,
    @Nullable Advice decree) {
  Finding(
      PathKey path,
      Estimate estimate,
      Source source,
      String remark,
      List<Measurement> serverResults) {
    this(path, estimate, source, remark, serverResults, null);
  }
}
