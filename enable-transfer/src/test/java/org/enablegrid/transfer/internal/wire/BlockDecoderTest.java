package org.enablegrid.transfer.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlockDecoderTest {
  private static final int BLOCK_BYTES = 10_000;

  private final DecodedStream stream = new DecodedStream(2 * BLOCK_BYTES);

  @AfterEach
  void noBufferIsLeft() {
    stream.assertEndsWithNoBufferLeft();
  }

  private static byte[] payload(int handle) {
    byte[] bytes = new byte[BLOCK_BYTES];
    new SplittableRandom(handle).nextBytes(bytes);
    return bytes;
  }

  private ByteBuf block(int handle) {
    int crc = Crc32c.of(ByteBuffer.wrap(payload(handle)));
    ByteBuf header =
        new BlockHeader(handle, new Range(1L << 40, BLOCK_BYTES), crc, false)
            .encode(stream.allocator);
    return Unpooled.wrappedBuffer(header, Unpooled.wrappedBuffer(payload(handle)));
  }

  private static ByteBuf flipped(ByteBuf bytes, int index) {
    return bytes.setByte(index, bytes.getByte(index) ^ 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 23, 25, BLOCK_BYTES + 30, Integer.MAX_VALUE})
  void blocksArriveWholeHoweverTheyAreSplit(int pieceBytes) {
    ByteBuf input = Unpooled.wrappedBuffer(block(1), block(2));
    while (input.isReadable()) {
      stream.channel.writeInbound(
          input.readRetainedSlice(Math.min(pieceBytes, input.readableBytes())));
    }
    input.release();

    assertThat(stream.arrivals).extracting(each -> each.header().handle()).containsExactly(1, 2);
    assertThat(stream.arrivals)
        .extracting(each -> ByteBufUtil.getBytes((ByteBuf) each.block().data()))
        .containsExactly(payload(1), payload(2));
  }

  @Test
  void aTruncatedBlockNeverArrives() {
    stream.channel.writeInbound(block(1).slice(0, BlockHeader.BYTES + BLOCK_BYTES - 1));
    stream.channel.close();

    assertThat(stream.arrivals).isEmpty();
  }

  @Test
  void damagedDataCostsOnlyItsBlock() {
    stream.channel.writeInbound(flipped(block(1), 500), block(2));

    assertThat(stream.arrivals)
        .extracting(each -> each.block() != null)
        .containsExactly(false, true);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 11, 15, 16, 23})
  void aDamagedHeaderEndsTheStream(int index) {
    stream.channel.writeInbound(
        Unpooled.wrappedBuffer(block(1), flipped(block(2), index), block(3)));

    assertThat(stream.arrivals).hasSize(1);
    assertThat(stream.channel.isOpen()).isFalse();
  }

  @Test
  void anOversizedBlockIsRefusedAtItsHeader() {
    stream.channel.writeInbound(
        new BlockHeader(1, new Range(0, Block.MAX_BYTES + 1), 0, false).encode(stream.allocator));

    assertThat(stream.channel.isOpen()).isFalse();
  }

  @Test
  void readingPausesWhileTheBudgetIsSpent() {
    stream.channel.writeInbound(block(1), block(2));
    assertThat(stream.channel.config().isAutoRead()).isFalse();

    stream.releaseBlocks();
    assertThat(stream.channel.config().isAutoRead()).isTrue();
  }
}
