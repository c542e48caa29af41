package org.enablegrid.transfer.internal.local;

import java.util.function.IntSupplier;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;

/**
 * How fast a local source may make blocks.
 *
 * @param blockBytes the size that suits the sink just now
 * @param limitBytesPerSecond 0 for no limit
 * @param regions whether the sink is a clear socket, to which the kernel can send from the file
 */
public record ReadPace(
    MemoryBudget memory, IntSupplier blockBytes, long limitBytesPerSecond, boolean regions) {
  private static final int LOCAL_BLOCK_BYTES = 512 << 10;
  private static final long LOCAL_MEMORY_BYTES = 8 << 20;

  /** For a sink in this process. */
  public static ReadPace local(long limitBytesPerSecond) {
    return new ReadPace(
        new MemoryBudget(() -> LOCAL_MEMORY_BYTES),
        () -> LOCAL_BLOCK_BYTES,
        limitBytesPerSecond,
        false);
  }
}
