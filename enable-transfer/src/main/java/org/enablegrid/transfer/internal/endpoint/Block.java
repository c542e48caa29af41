package org.enablegrid.transfer.internal.endpoint;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ReferenceCounted;
import java.nio.ByteBuffer;
import org.enablegrid.transfer.internal.trace.Kind;
import org.enablegrid.transfer.internal.trace.LifeLine;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.model.FilePath;
import org.jspecify.annotations.Nullable;

/**
 * Bytes of a file with their place and CRC32C, already charged to a budget. A block has one owner,
 * who passes it on or releases it.
 *
 * @param data the bytes; or, only for a sink that has asked for it, the region of their file
 * @param lifeLine null unless it is traced
 */
public record Block(
    Range range, int crc, ReferenceCounted data, MemoryBudget budget, @Nullable LifeLine lifeLine) {
  public static final int MAX_BYTES = 1 << 20;

  /** Left free before a block's bytes, so that a header can join them without a copy. */
  public static final int HEADROOM_BYTES = 64;

  public Block(Range range, int crc, ReferenceCounted data, MemoryBudget budget) {
    this(range, crc, data, budget, null);
  }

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
        && Zeros.isAllZeros(bytes(range));
  }

  /** The same block, in place of this one. */
  public Block followedBy(LifeLine line) {
    return new Block(range, crc, data, budget, line);
  }

  /** The block in place of this one, whose life-line begins here if the loop's trace samples it. */
  public Block seenFirst(Loop loop, Kind step, FilePath file) {
    Tracer tracer = loop.tracer();
    LifeLine line =
        tracer == null || lifeLine != null
            ? null
            : tracer.begin(step, file, range.offset(), range.length());
    return line == null ? this : followedBy(line);
  }

  /** A connection to a server that does not run Enable has taken it. */
  public void markSent() {
    if (lifeLine != null) {
      lifeLine.passed(Kind.SENT);
    }
  }

  /** Its destination has it. */
  public void markWritten() {
    if (lifeLine != null) {
      lifeLine.passed(Kind.WRITTEN);
    }
  }

  public void release() {
    data.release();
    budget.give(range.length());
  }
}
