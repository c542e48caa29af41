package org.enablegrid.transfer.internal.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class Crc32cTest {
  @Test
  void givesTheStandardCheckValueAndLeavesTheBufferAlone() {
    ByteBuffer digits = UTF_8.encode("123456789");

    assertThat(Crc32c.of(digits)).isEqualTo(0xE3069283);
    assertThat(digits.remaining()).isEqualTo(9);
  }

  @Test
  void twoPiecesCombineToTheWholeWhereverTheCutIs() {
    byte[] bytes = new byte[1000];
    new SplittableRandom(1).nextBytes(bytes);
    for (int cut = 0; cut <= bytes.length; cut++) {
      int rest = bytes.length - cut;
      int first = Crc32c.of(ByteBuffer.wrap(bytes, 0, cut));
      int second = Crc32c.of(ByteBuffer.wrap(bytes, cut, rest));

      assertThat(Crc32c.combine(first, second, rest)).isEqualTo(Crc32c.of(ByteBuffer.wrap(bytes)));
    }
  }

  @Test
  void piecesOfTerabytesCombineInEitherOrder() {
    SplittableRandom random = new SplittableRandom(2);
    for (int round = 0; round < 200; round++) {
      int first = random.nextInt();
      int second = random.nextInt();
      int third = random.nextInt();
      long secondBytes = random.nextLong(1L << 50);
      long thirdBytes = random.nextLong(1L << 50);

      assertThat(Crc32c.combine(Crc32c.combine(first, second, secondBytes), third, thirdBytes))
          .isEqualTo(
              Crc32c.combine(
                  first, Crc32c.combine(second, third, thirdBytes), secondBytes + thirdBytes));
    }
  }
}
