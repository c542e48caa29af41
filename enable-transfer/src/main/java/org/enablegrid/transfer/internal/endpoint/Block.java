package org.enablegrid.transfer.internal.endpoint;

import io.netty.buffer.ByteBuf;
import io.netty.util.ReferenceCounted;
import java.nio.ByteBuffer;

/**
 * Bytes of a file with their place and CRC32C, already charged to a budget. A block has one owner,
 * who passes it on or releases it.
 *
 * @param data the bytes; or, only for a sink that has asked for it, the region of their file
 */
public record Block(Range range, int crc, ReferenceCounted data, MemoryBudget budget) {
  public static final int MAX_BYTES = 1 << 20;

  /** A view of the bytes of {@code part}, which lies within this block's range. */
  public ByteBuffer bytes(Range part) {
    return ((ByteBuf) data).nioBuffer((int) (part.offset() - range.offset()), (int) part.length());
  }

  public void release() {
    data.release();
    budget.give(range.length());
  }
}
