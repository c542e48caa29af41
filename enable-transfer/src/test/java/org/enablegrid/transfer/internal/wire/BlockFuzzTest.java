package org.enablegrid.transfer.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.junit.jupiter.params.provider.MethodSource;

/** A data stream. */
class BlockFuzzTest {
  private static final int CHECKED_BYTES = BlockHeader.BYTES - Integer.BYTES;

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
    DecodedStream stream = new DecodedStream(1);

    stream.channel.writeInbound(bytes);
    stream.channel.finishAndReleaseAll();

    for (BlockDecoder.Arrival arrival : stream.arrivals) {
      if (arrival.block() != null) {
        assertThat(Crc32c.of(arrival.block().bytes(arrival.header().range())))
            .isEqualTo(arrival.block().crc());
      }
    }
    stream.assertEndsWithNoBufferLeft();
  }
}
