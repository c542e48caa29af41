package org.enablegrid.transfer.internal.endpoint;

import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.model.FileInfo;

/** Some consecutive bytes of a file. */
public record Range(long offset, long length) {
  public Range {
    if (offset < 0 || length < 0 || offset + length < 0) {
      throw new IllegalArgumentException("no file has " + length + " bytes at offset " + offset);
    }
  }

  public static Range between(long start, long end) {
    return new Range(start, end - start);
  }

  public long end() {
    return offset + length;
  }

  public boolean contains(Range part) {
    return part.offset >= offset && part.end() <= end();
  }

  /** Throws {@link IllegalArgumentException} unless the file has all these bytes. */
  public void checkWithin(FileInfo file) {
    if (end() > file.sizeBytes()) {
      throw new IllegalArgumentException(this + " lies past the end of " + file.path());
    }
  }

  /** The first {@code bytes} of this range, or all of it. */
  public Range head(long bytes) {
    return new Range(offset, Math.min(bytes, length));
  }

  /** What follows {@link #head}. */
  public Range tail(long bytes) {
    return between(head(bytes).end(), end());
  }

  /** The parts of this range outside {@code taken}, which is in order of offset. */
  public List<Range> without(Iterable<Range> taken) {
    List<Range> gaps = new ArrayList<>(1);
    long next = offset;
    for (Range range : taken) {
      if (range.offset >= end()) {
        break;
      }
      if (range.offset > next) {
        gaps.add(between(next, range.offset));
      }
      next = Math.max(next, range.end());
    }
    if (next < end()) {
      gaps.add(between(next, end()));
    }
    return gaps;
  }
}
