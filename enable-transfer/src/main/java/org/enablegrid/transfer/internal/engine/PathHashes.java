package org.enablegrid.transfer.internal.engine;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.enablegrid.transfer.model.FilePath;

/**
 * A set of paths in 16 to 32 bytes each. It keeps only hashes, so once in 2^64 / size questions it
 * claims a path that it lacks, but it never denies one that it has.
 */
final class PathHashes {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private final long seed = ThreadLocalRandom.current().nextLong();
  private long[] slots = new long[1024];
  private int size;

  void add(FilePath path, boolean marked) {
    insert(hash(path, marked));
    if (2 * size > slots.length) {
      long[] old = slots;
      slots = new long[2 * old.length];
      size = 0;
      Arrays.stream(old).filter(hash -> hash != 0).forEach(this::insert);
    }
  }

  boolean contains(FilePath path, boolean marked) {
    return slots[slotOf(hash(path, marked))] != 0;
  }

  private void insert(long hash) {
    int slot = slotOf(hash);
    size += slots[slot] == 0 ? 1 : 0;
    slots[slot] = hash;
  }

  private int slotOf(long hash) {
    int slot = (int) hash & (slots.length - 1);
    while (slots[slot] != 0 && slots[slot] != hash) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  /** Never 0, which marks a free slot. */
  private long hash(FilePath path, boolean marked) {
    long hash = marked ? ~seed : seed;
    for (byte b : path.toBytes()) {
      hash = Long.rotateLeft((hash ^ Byte.toUnsignedInt(b)) * MULTIPLIER, 29);
    }
    return hash == 0 ? 1 : hash;
  }
}
