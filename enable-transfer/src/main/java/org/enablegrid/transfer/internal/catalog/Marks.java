package org.enablegrid.transfer.internal.catalog;

import java.time.temporal.ChronoField;
import java.util.zip.CRC32C;
import org.enablegrid.transfer.internal.rules.Stamp;
import org.enablegrid.transfer.model.FilePath;

/**
 * Sums that show in which directories a listing differs from the catalogue, without a look-up for
 * each file. A file's bucket comes from its directory, and its mark from its path, size and time. A
 * change goes unseen once in 2^32, until an audit. Both are stored, so neither may change.
 */
public final class Marks {
  public static final int BUCKETS = 4096;

  private Marks() {}

  public static int bucketOf(FilePath path) {
    CRC32C crc = new CRC32C();
    crc.update(path.parent().toBytes());
    return (int) (crc.getValue() % BUCKETS);
  }

  /** Never 0, which is the mark of a missing replica. */
  public static long of(FilePath path, Stamp stamp) {
    CRC32C crc = new CRC32C();
    crc.update(path.toBytes());
    // Mixed by multiplying, as a CRC is linear: one change to two files could cancel in their sum.
    long mixed = mix(mix(crc.getValue()) + stamp.sizeBytes());
    mixed = mix(mixed + stamp.modified().getEpochSecond());
    return 1 + (mix(mixed + stamp.modified().get(ChronoField.NANO_OF_SECOND)) >>> 32);
  }

  private static long mix(long value) {
    long product = value * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> 32);
  }
}
