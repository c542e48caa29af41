package org.enablegrid.transfer.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.junit.jupiter.params.provider.MethodSource;

/** A data stream. */
class BlockFuzzTest implements BlockDecoder.Events {
  private static final int CHECKED_BYTES = BlockHeader.BYTES - Integer.BYTES;

  private final List<BlockDecoder.Arrival> arrivals = new ArrayList<>();

  static Stream<byte[]> seeds() {
    byte[] data = {1, 2, 3};
    byte[] block =
        new BlockHeader(1, new Range(7, 3), Crc32c.of(ByteBuffer.wrap(data)), false).toBytes();
    byte[] zeros = new BlockHeader(2, new Range(0, 4096), 0, true).toBytes();
    return Stream.of(ByteBufUtil.getBytes(Unpooled.wrappedBuffer(block, data, zeros, block, data)));
  }

  @MethodSource("seeds")
  @FuzzTest
  void givesOnlyBlocksWithTheirCrcAndKeepsNoBuffer(byte[] input) {
    ByteBuf bytes = Unpooled.copiedBuffer(input);
    if (input.length >= BlockHeader.BYTES) {
      // No fuzzer would find the first header's CRC.
      bytes.setInt(CHECKED_BYTES, Crc32c.of(ByteBuffer.wrap(input, 0, CHECKED_BYTES)));
    }
    UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
    EmbeddedChannel stream = new EmbeddedChannel(new BlockDecoder(new MemoryBudget(() -> 1), this));
    stream.config().setAllocator(allocator);
    arrivals.clear();

    stream.writeInbound(bytes);
    stream.finishAndReleaseAll();

    for (BlockDecoder.Arrival arrival : arrivals) {
      if (arrival.block() != null) {
        assertThat(Crc32c.of(arrival.block().bytes(arrival.header().range())))
            .isEqualTo(arrival.block().crc());
        arrival.block().release();
      }
    }
    assertThat(allocator.metric().usedDirectMemory()).isZero();
  }

  @Override
  public void arrived(List<BlockDecoder.Arrival> more) {
    arrivals.addAll(more);
  }

  @Override
  public void opened(Channel channel) {}

  @Override
  public void paused() {}

  @Override
  public void closed() {}
}
