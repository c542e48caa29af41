package org.enablegrid.transfer.internal.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrcLedgerTest {
  private static final int FILE_BYTES = 500;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void blocksInAnyOrderAndOverlappingAddUpToTheFile(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    byte[] file = new byte[FILE_BYTES];
    random.nextBytes(file);
    CrcLedger ledger = new CrcLedger();
    BitSet seen = new BitSet();
    while (seen.cardinality() < FILE_BYTES) {
      int start = Math.max(0, random.nextInt(-20, FILE_BYTES));
      int end = Math.min(FILE_BYTES, start + random.nextInt(1, 40));
      ByteBuf data = Unpooled.wrappedBuffer(file, start, end - start);
      Block block =
          new Block(
              Range.between(start, end),
              Crc32c.of(data.nioBuffer()),
              data,
              new MemoryBudget(() -> 0));
      int before = seen.cardinality();
      seen.set(start, end);

      long addedBytes = ledger.addMissing(block).stream().mapToLong(Range::length).sum();

      assertThat(addedBytes).isEqualTo(seen.cardinality() - before);
      assertThat(ledger.coveredBytes()).isEqualTo(seen.cardinality());
    }
    assertThat(ledger.ranges()).containsExactly(new Range(0, FILE_BYTES));
    assertThat(ledger.wholeCrc()).isEqualTo(Crc32c.of(ByteBuffer.wrap(file)));
  }

  @Test
  void anEmptyFileHasTheCrcOfNoBytes() {
    assertThat(new CrcLedger().wholeCrc()).isEqualTo(Crc32c.of(ByteBuffer.allocate(0)));
  }
}
