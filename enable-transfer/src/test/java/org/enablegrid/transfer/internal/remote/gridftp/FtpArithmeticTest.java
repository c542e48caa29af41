package org.enablegrid.transfer.internal.remote.gridftp;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Random;
import java.util.zip.Adler32;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.remote.foreign.PieceSums;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FtpArithmeticTest {
  @Test
  void piecesInAnyOrderGiveTheSumsOfTheWhole() {
    Random random = new Random(7);
    byte[] file = new byte[1_000_000];
    random.nextBytes(file);
    PieceSums sums = new PieceSums();
    while (sums.coveredBytes() < file.length) {
      int start = random.nextInt(-100_000, file.length);
      Range range = Range.between(Math.max(0, start), Math.min(file.length, start + 150_000));
      ByteBuf data = Unpooled.wrappedBuffer(file, (int) range.offset(), (int) range.length());
      sums.add(new Block(range, Crc32c.of(data.nioBuffer()), data, new MemoryBudget(() -> 0)));
    }

    Adler32 whole = new Adler32();
    whole.update(file);
    assertThat(sums.adler32()).isEqualTo(HexFormat.of().toHexDigits((int) whole.getValue()));
    assertThat(sums.crc32c()).isEqualTo(Crc32c.of(ByteBuffer.wrap(file)));
  }

  @ParameterizedTest
  @CsvSource({"64, 2000, true", "64, 100, false", "900, 200000, false"})
  void buffersAreAskedForOnlyWhereWindowsAreSmallAndMuchIsLeft(
      long megabits, long leftMegabytes, boolean asked) {
    WindowGauge gauge = new WindowGauge(80_000_000, 16);
    boolean narrow = false;
    for (long tenths = 0; tenths < 50; tenths++) {
      narrow |=
          gauge.isNarrow(
              tenths * 100_000_000, tenths * megabits * 12_500, leftMegabytes * 1_000_000);
    }

    assertThat(narrow).isEqualTo(asked);
  }
}
