package org.enablegrid.transfer.internal.reconcile;

import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.replica.Finding;

/** A {@link Finding}. */
record Found(Kind kind, Location location, String detail) implements Finding {}
