package org.enablegrid.transfer.internal.endpoint;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;

/**
 * Bytes of a file with their place and CRC32C, already charged to a budget. A block has one owner,
 * who passes it on or releases it.
 */
public record Block(Range range, int crc, ByteBuf data, MemoryBudget budget) {
  public static final int MAX_BYTES = 1 << 20;

  /** A view of the bytes of {@code part}, which lies within this block's range. */
  public ByteBuffer bytes(Range part) {
    return data.nioBuffer((int) (part.offset() - range.offset()), (int) part.length());
  }

  public void release() {
    data.release();
    budget.give(range.length());
  }
}
