package org.enablegrid.transfer.internal.remote.foreign;

import java.util.Optional;
import org.enablegrid.transfer.model.Tuning;

/** The tuning of a path to a foreign server, whose congestion control is never known. */
public record ForeignTuning(int streams, int bufferBytes, String reason) implements Tuning {
  @Override
  public Optional<String> congestionControl() {
    return Optional.empty();
  }
}
