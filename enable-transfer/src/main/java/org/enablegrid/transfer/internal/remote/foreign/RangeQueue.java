package org.enablegrid.transfer.internal.remote.foreign;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.enablegrid.transfer.internal.endpoint.Range;

/** Ranges of a file, lowest first. Those that touch become one. Pure. */
public final class RangeQueue {
  private final TreeMap<Long, Range> byOffset = new TreeMap<>();
  private long bytes;

  public void add(Range range) {
    if (range.length() == 0) {
      return;
    }
    long start = range.offset();
    long end = range.end();
    for (Map.Entry<Long, Range> near = byOffset.floorEntry(end);
        near != null && near.getValue().end() >= start;
        near = byOffset.floorEntry(end)) {
      Range touching = near.getValue();
      byOffset.remove(touching.offset());
      bytes -= touching.length();
      start = Math.min(start, touching.offset());
      end = Math.max(end, touching.end());
    }
    byOffset.put(start, Range.between(start, end));
    bytes += end - start;
  }

  /** Only if not empty. */
  Range peek() {
    return byOffset.firstEntry().getValue();
  }

  /** Only if not empty: the beginning of the lowest range. */
  Range take(long mostBytes) {
    Range first = byOffset.pollFirstEntry().getValue();
    bytes -= first.length();
    add(first.tail(mostBytes));
    return first.head(mostBytes);
  }

  public List<Range> ranges() {
    return List.copyOf(byOffset.values());
  }

  public long bytes() {
    return bytes;
  }
}
