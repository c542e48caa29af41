package org.enablegrid.transfer.internal.diagnosis;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.model.Diagnosis;
import org.enablegrid.transfer.model.Finding;
import org.enablegrid.transfer.model.Tuning;

/** A diagnosis. */
record Outcome(Duration rtt, Way receive, Way send, List<Finding> findings, List<String> untested)
    implements Diagnosis {
  record Way(
      Trial untuned,
      Optional<Trial> advised,
      Optional<Rate> throughDisks,
      OptionalLong expectedBitsPerSecond,
      boolean mayExceedExpectation)
      implements Verdict {}

  record Tried(Rate rate, int streams, Optional<Tuning.Limit> limit, String evidence)
      implements Trial {}

  @Override
  public Verdict verdict(Direction direction) {
    return direction == Direction.RECEIVE ? receive : send;
  }
}
