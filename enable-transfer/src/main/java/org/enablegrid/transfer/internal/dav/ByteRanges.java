package org.enablegrid.transfer.internal.dav;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.jspecify.annotations.Nullable;

/** Reads a Range header (RFC 9110, section 14.1.2). */
final class ByteRanges {
  private static final String UNIT = "bytes=";
  private static final Pattern SPEC = Pattern.compile("([0-9]*)-([0-9]*)");
  private static final BigInteger LARGEST = BigInteger.valueOf(Long.MAX_VALUE - 1);

  private ByteRanges() {}

  /**
   * Those ranges that lie in the file, in the order asked; empty if the header is to be ignored.
   */
  static Optional<List<Range>> parse(@Nullable String header, long sizeBytes) {
    if (header == null
        || sizeBytes == 0
        || !header.regionMatches(true, 0, UNIT, 0, UNIT.length())) {
      return Optional.empty();
    }
    List<Range> ranges = new ArrayList<>();
    for (String item : header.substring(UNIT.length()).split(",", -1)) {
      Matcher spec = SPEC.matcher(item.strip());
      if (!spec.matches() || spec.group().equals("-")) {
        return Optional.empty();
      }
      boolean suffix = spec.group(1).isEmpty();
      long start = suffix ? Math.max(0, sizeBytes - number(spec.group(2))) : number(spec.group(1));
      long end = suffix || spec.group(2).isEmpty() ? Long.MAX_VALUE : number(spec.group(2)) + 1;
      if (end <= start) {
        return Optional.empty();
      }
      if (start < sizeBytes) {
        ranges.add(Range.between(start, Math.min(end, sizeBytes)));
      }
    }
    return Optional.of(ranges);
  }

  static String contentRange(Range range, long sizeBytes) {
    return "bytes " + range.offset() + "-" + (range.end() - 1) + "/" + sizeBytes;
  }

  private static long number(String digits) {
    return new BigInteger(digits).min(LARGEST).longValue();
  }
}
