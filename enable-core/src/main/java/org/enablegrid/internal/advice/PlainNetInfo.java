package org.enablegrid.internal.advice;

import java.net.InetAddress;
import java.util.List;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.NetInfo;

/** The one implementation of {@link NetInfo}. */
public record PlainNetInfo(
    InetAddress local,
    InetAddress remote,
    Direction direction,
    Advice advice,
    List<Measurement> results)
    implements NetInfo {
  public PlainNetInfo(PathKey path, Advice advice, List<Measurement> results) {
    this(path.local(), path.remote(), path.direction(), advice, results);
  }
}
