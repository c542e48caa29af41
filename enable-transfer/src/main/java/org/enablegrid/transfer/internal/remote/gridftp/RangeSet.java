package org.enablegrid.transfer.internal.remote.gridftp;

import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.remote.foreign.RangeQueue;
import org.enablegrid.transfer.model.TransferException;

/**
 * The bytes of a file that have arrived, as restart markers give them. Like Globus, and unlike
 * JGlobus, it takes "0-10" for ten bytes.
 */
final class RangeSet {
  /** The code of a restart marker. */
  static final int MARKER = 111;

  private static final Pattern RANGE = Pattern.compile("(\\d{1,18})-(\\d{1,18})");

  private final RangeQueue merged = new RangeQueue();

  /** Adds what a reply "111 Range Marker 0-10,20-30" names. */
  void addMarker(Reply marker) throws TransferException {
    for (Matcher found = RANGE.matcher(marker.text()); found.find(); ) {
      long start = Long.parseLong(found.group(1));
      long end = Long.parseLong(found.group(2));
      if (end < start) {
        throw Faults.malformed("the restart marker", marker.text());
      }
      add(Range.between(start, end));
    }
  }

  void add(Range range) {
    merged.add(range);
  }

  List<Range> ranges() {
    return merged.ranges();
  }

  boolean isEmpty() {
    return merged.bytes() == 0;
  }

  long bytes() {
    return merged.bytes();
  }

  /** Tells a server that the next transfer leaves these ranges out. */
  static Command restart(List<Range> held) {
    StringJoiner list = new StringJoiner(",", "REST ", "");
    held.forEach(range -> list.add(range.offset() + "-" + range.end()));
    return new Command(list.toString());
  }
}
