package org.enablegrid.transfer.internal.trial;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Range;

/** Bytes that neither a link nor a file system can compress. */
final class Noise {
  private final byte[] bytes = new byte[Block.MAX_BYTES];

  Noise() {
    ThreadLocalRandom.current().nextBytes(bytes);
  }

  ByteBuffer view(int length) {
    return ByteBuffer.wrap(bytes, 0, length);
  }

  /** Copied and summed, as a block from a cached file would be. */
  Block block(int length, ByteBufAllocator allocator, MemoryBudget budget) {
    ByteBuf data = Block.allocate(allocator, length).writeBytes(bytes, 0, length);
    budget.take(length);
    return new Block(new Range(0, length), Crc32c.of(data.nioBuffer()), data, budget);
  }
}
