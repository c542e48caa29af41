package org.enablegrid.transfer.internal.remote.ssh;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * What the paths that the user wrote come to on the host. Links on the way to a location are
 * followed, as any program follows them; those below it never are.
 */
final class RealPaths {
  private final Set<FilePath> locations = new HashSet<>();
  private final Map<FilePath, FilePath> resolved = new HashMap<>();

  RealPaths(Remote remote) {
    TransferRequest request = remote.request();
    if (request == null) {
      return;
    }
    boolean copy = request.operation() == TransferRequest.Operation.COPY;
    boolean sending = remote.direction() == Direction.SEND;
    for (Location location : sending ? request.destinations() : request.sources()) {
      if (location.server().equals(Optional.of(remote.server()))) {
        // A source that is a link is copied as one, unless a slash or a sync leads into it.
        boolean entered = sending || !copy || location.isDirectory();
        locations.add(entered ? location.sitePath() : wayTo(location.sitePath()));
      }
    }
  }

  private static FilePath wayTo(FilePath path) {
    return path.equals(FilePath.of("~")) ? path : path.parent();
  }

  /** The part of the path that has yet to be resolved; null if {@link #of} can answer. */
  @Nullable FilePath unresolved(FilePath path) {
    FilePath start = startOf(path);
    return resolved.containsKey(start) ? null : start;
  }

  void learn(FilePath start, FilePath real) {
    locations.add(start);
    resolved.put(start, real);
  }

  FilePath of(FilePath path) {
    FilePath start = startOf(path);
    byte[] whole = path.toBytes();
    return requireNonNull(resolved.get(start))
        .resolve(FilePath.of(Arrays.copyOfRange(whole, start.toBytes().length, whole.length)));
  }

  private FilePath startOf(FilePath path) {
    FilePath start = path;
    while (!locations.contains(start) && !start.isRoot()) {
      start = start.parent();
    }
    return locations.contains(start) ? start : wayTo(path);
  }
}
