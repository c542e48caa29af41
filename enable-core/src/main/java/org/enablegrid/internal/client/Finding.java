package org.enablegrid.internal.client;

import java.util.List;
import org.enablegrid.internal.history.Estimate;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.Source;

/**
 * What a search found of a path.
 *
 * @param remark what to add to the advice's reason
 * @param serverResults the tests that a server has on record
 */
record Finding(
    PathKey path,
    Estimate estimate,
    Source source,
    String remark,
    List<Measurement> serverResults) {}
