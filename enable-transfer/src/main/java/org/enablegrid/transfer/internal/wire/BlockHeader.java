package org.enablegrid.transfer.internal.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.CorruptedFrameException;
import java.nio.ByteBuffer;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.Range;

/**
 * What precedes a block on a data stream: handle (4 bytes), offset (8), length (4), the data's
 * CRC32C (4), and the CRC32C of these twenty (4).
 *
 * @param zeros whether the block is all zeros, and no data follows; the top bit of the length
 */
record BlockHeader(int handle, Range range, int crc, boolean zeros) {
  static final int BYTES = 24;

  private static final int CHECKED_BYTES = BYTES - Integer.BYTES;

  /** How many bytes follow it on the stream. */
  int dataBytes() {
    return zeros ? 0 : (int) range.length();
  }

  ByteBuf encode(ByteBufAllocator allocator) {
    return allocator.directBuffer(BYTES).writeBytes(toBytes());
  }

  byte[] toBytes() {
    ByteBuffer out = ByteBuffer.allocate(BYTES);
    int length = (int) range.length() | (zeros ? Integer.MIN_VALUE : 0);
    out.putInt(handle).putLong(range.offset()).putInt(length).putInt(crc);
    return out.putInt(Crc32c.of(out.slice(0, CHECKED_BYTES))).array();
  }

  /**
   * @throws CorruptedFrameException if it is damaged, after which the stream has lost its framing
   */
  static BlockHeader decode(ByteBuffer in) {
    int length = in.getInt(12) & Integer.MAX_VALUE;
    long offset = in.getLong(4);
    if (Crc32c.of(in.slice(0, CHECKED_BYTES)) != in.getInt(CHECKED_BYTES)
        || length <= 0
        || length > Block.MAX_BYTES
        || offset < 0
        || offset + length < 0) {
      throw new CorruptedFrameException("a block's header is damaged");
    }
    return new BlockHeader(
        in.getInt(0), new Range(offset, length), in.getInt(16), in.getInt(12) < 0);
  }
}
