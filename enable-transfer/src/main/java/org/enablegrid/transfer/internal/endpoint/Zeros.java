package org.enablegrid.transfer.internal.endpoint;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;

/** Runs of zero bytes, which stand for the holes of a sparse file: Java cannot ask for those. */
public final class Zeros {
  /** The smallest hole that file systems keep. */
  public static final int PAGE_BYTES = 4096;

  private Zeros() {}

  /** Whether all that remains in the buffer is zero. Other data shows at once. */
  public static boolean isAllZeros(ByteBuffer bytes) {
    return isAllZeros(bytes, bytes.position(), bytes.limit());
  }

  public static boolean isAllZeros(ByteBuffer bytes, int from, int to) {
    return from == to
        || (bytes.get(from) == 0
            && bytes.slice(from, to - from).mismatch(Shared.BYTES.slice(0, to - from)) < 0);
  }

  /** Whether the buffer, which starts a file, has a whole page of zeros. */
  public static boolean hasZeroPage(ByteBuffer bytes) {
    for (int start = bytes.position(); start + PAGE_BYTES <= bytes.limit(); start += PAGE_BYTES) {
      if (isAllZeros(bytes, start, start + PAGE_BYTES)) {
        return true;
      }
    }
    return false;
  }

  public static int crc(long lengthBytes) {
    return ~Crc32c.combine(~0, 0, lengthBytes);
  }

  /** A read-only block that takes no memory of its own. */
  public static Block block(Range range, MemoryBudget budget) {
    ByteBuf data = Unpooled.wrappedBuffer(Shared.BYTES.slice(0, (int) range.length()));
    return new Block(range, crc(range.length()), data, budget);
  }

  /** Allocated at the first zero byte that is met. */
  private static final class Shared {
    static final ByteBuffer BYTES = ByteBuffer.allocateDirect(Block.MAX_BYTES).asReadOnlyBuffer();
  }
}
