package org.enablegrid.transfer.internal.reconcile;

import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.replica.ReplicaFinding;

/** A {@link ReplicaFinding}. */
record Found(Kind kind, Location location, String detail) implements ReplicaFinding {}
