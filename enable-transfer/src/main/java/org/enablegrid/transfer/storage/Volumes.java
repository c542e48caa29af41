package org.enablegrid.transfer.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Learns how each file system treats a new file, by making one. */
final class Volumes {
  /** The owner is not the process's user on vfat, or on NFS that maps users. */
  record Traits(Duration timePrecision, int ownerOfNewFiles) {}

  /** An odd second and no zero digit, so that each coarser step changes it. */
  private static final Instant PROBE = Instant.ofEpochSecond(1_000_000_001, 123_456_789);

  private static final long FAT_STEP_NANOS = 2_000_000_000L;

  private final Map<Long, Traits> byDevice = new ConcurrentHashMap<>();

  Traits of(Directory directory) throws IOException {
    Inode before = Inode.of(directory.anchor());
    Traits traits = byDevice.get(before.device());
    if (traits == null) {
      traits = measure(directory.anchor().resolve(StagingNames.randomScratch()));
      Attributes.trySetTime(directory.anchor(), before.modified());
      byDevice.put(before.device(), traits);
    }
    return traits;
  }

  private static Traits measure(Path scratch) throws IOException {
    Attributes.createPrivate(scratch).close();
    try {
      Attributes.trySetTime(scratch, PROBE, NOFOLLOW_LINKS);
      Inode stored = Inode.of(scratch, NOFOLLOW_LINKS);
      return new Traits(stepOf(stored.modified()), stored.owner());
    } finally {
      Files.deleteIfExists(scratch);
    }
  }

  /** The coarsest step of which this time is a multiple: 100 ns for 1.1234567 s. */
  static Duration stepOf(Instant stored) {
    long nanos = stored.getEpochSecond() % 2 * 1_000_000_000L + stored.getNano();
    long step = 1;
    while (nanos != 0 && nanos % (step * 10) == 0) {
      step *= 10;
    }
    return Duration.ofNanos(nanos == 0 ? FAT_STEP_NANOS : step);
  }
}
