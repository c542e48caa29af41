package org.enablegrid.transfer.internal.composite;

import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Range;

/** A few ranges that are still to come, in order and without overlaps. */
final class Gaps {
  private List<Range> ranges;

  Gaps(List<Range> ranges) {
    this.ranges = ranges;
  }

  List<Range> ranges() {
    return ranges;
  }

  boolean isEmpty() {
    return ranges.isEmpty();
  }

  /** Returns whether any of it was still to come. */
  boolean fill(Range arrived) {
    List<Range> rest = new ArrayList<>(ranges.size());
    boolean any = false;
    for (Range gap : ranges) {
      any |= gap.offset() < arrived.end() && arrived.offset() < gap.end();
      rest.addAll(gap.without(List.of(arrived)));
    }
    ranges = rest;
    return any;
  }
}
