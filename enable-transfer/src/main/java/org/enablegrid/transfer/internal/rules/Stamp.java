package org.enablegrid.transfer.internal.rules;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import org.enablegrid.transfer.model.FileInfo;

/**
 * What a listing shows of a file.
 *
 * @param sizeBytes -1 for what is not a regular file
 */
public record Stamp(long sizeBytes, Instant modified) {
  public static final Stamp NONE = new Stamp(-1, Instant.EPOCH);

  private static final long SECOND_NANOS = 1_000_000_000;

  public static Stamp of(FileInfo info) {
    return info.kind() == FileInfo.Kind.FILE ? new Stamp(info.sizeBytes(), info.modified()) : NONE;
  }

  public boolean isFile() {
    return sizeBytes >= 0;
  }

  /**
   * Whether a copy of the original could show this. Trailing zeros are taken for the rounding of a
   * coarser file system: 10.120 s matches anything within 10 ms, and 10 s within FAT's 2 s.
   */
  boolean fits(Stamp original) {
    long nanos =
        (modified.getEpochSecond() & 1) * SECOND_NANOS + modified.get(ChronoField.NANO_OF_SECOND);
    long stepNanos = nanos == 0 ? 2 * SECOND_NANOS : 1;
    while (nanos != 0 && nanos % (10 * stepNanos) == 0) {
      stepNanos *= 10;
    }
    Duration apart = Duration.between(modified, original.modified).abs();
    return sizeBytes == original.sizeBytes && apart.compareTo(Duration.ofNanos(stepNanos)) < 0;
  }
}
