package org.enablegrid.transfer.internal.engine;

import org.enablegrid.transfer.internal.endpoint.Endpoint;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;

/**
 * Where a transfer writes.
 *
 * @param path where {@code location} lies in the sink
 * @param knownDirectory whether a single file goes inside it; if not, the sink is asked
 */
public record Target(Endpoint sink, Location location, FilePath path, boolean knownDirectory) {}
