package org.enablegrid.transfer.internal.endpoint;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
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

  /** Left free before a block's bytes, so that a header can join them without a copy. */
  public static final int HEADROOM_BYTES = 64;

  /** An empty buffer for a block of this length, with headroom. */
  public static ByteBuf allocate(ByteBufAllocator allocator, int length) {
    return allocator.directBuffer(HEADROOM_BYTES + length).setIndex(HEADROOM_BYTES, HEADROOM_BYTES);
  }

  /** A view of the bytes of {@code part}, which lies within this block's range. */
  public ByteBuffer bytes(Range part) {
    ByteBuf buffer = (ByteBuf) data;
    return buffer.nioBuffer(
        buffer.readerIndex() + (int) (part.offset() - range.offset()), (int) part.length());
  }

  /** Whether it is a hole, whose bytes need not be sent. */
  public boolean isZeros() {
    return range.length() >= Zeros.PAGE_BYTES
        && data instanceof ByteBuf
        && Zeros.fill(bytes(range));
  }

  public void release() {
    data.release();
    budget.give(range.length());
  }
}
