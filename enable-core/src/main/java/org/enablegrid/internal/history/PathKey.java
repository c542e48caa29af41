package org.enablegrid.internal.history;

import java.net.InetAddress;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Observation;
import org.jspecify.annotations.Nullable;

/** One direction of one path, as seen from this host. */
public record PathKey(InetAddress local, InetAddress remote, Direction direction) {
  public static PathKey of(Observation observation) {
    return new PathKey(observation.local(), observation.remote(), observation.direction());
  }

  public PathKey reversed() {
    return new PathKey(local, remote, direction.reversed());
  }

  /** Returns the same flow as the remote host sees it. */
  public PathKey fromOtherEnd() {
    return new PathKey(/* local= */ remote, /* remote= */ local, direction.reversed());
  }

  // Written out because a record's own take tens of milliseconds to link in a cold JVM.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PathKey that
        && remote.equals(that.remote)
        && local.equals(that.local)
        && direction == that.direction;
  }

  @Override
  public int hashCode() {
    return (31 * local.hashCode() + remote.hashCode()) * 2 + (direction == Direction.SEND ? 1 : 0);
  }
}
