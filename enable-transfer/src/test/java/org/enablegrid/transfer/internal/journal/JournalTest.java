package org.enablegrid.transfer.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JournalTest {
  private static final FilePath FILE = FilePath.of("run7.dat");
  private static final Journal SAMPLE =
      new Journal(
          "ada",
          List.of(new Range(0, 4096), new Range(1L << 33, 7)),
          "id",
          new Sharing("m", 5, 4096));

  /** As version 1 stores the sample. Every later release must read it. */
  private static final String VERSION_1 =
      "45474a4c000000010000000361646100000002"
          + "00000000000000000000000000001000"
          + "00000002000000000000000000000007"
          + "000000026964000000016d"
          + "00000000000000050000000000001000"
          + "11fe2b91";

  private static byte[] stored() {
    return HexFormat.of().parseHex(VERSION_1);
  }

  @Test
  void readsAndWritesVersion1() throws TransferException {
    assertThat(Journal.parse(stored(), FILE)).contains(SAMPLE);
    assertThat(SAMPLE.toBytes()).isEqualTo(stored());
  }

  @Test
  void anyFlippedBitOrCutMeansStartingAgain() throws TransferException {
    for (int bit = 0; bit < Byte.SIZE * stored().length; bit++) {
      byte[] damaged = stored();
      damaged[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));

      assertThat(Journal.parse(damaged, FILE)).isEmpty();
      assertThat(Journal.parse(Arrays.copyOf(stored(), bit / Byte.SIZE), FILE)).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"8, -1", "8, 2147483647", "15, 2147483647", "19, -1"})
  void impossibleFieldsUnderARightCrcAreDamageToo(int offset, int value) throws TransferException {
    assertThat(Journal.parse(edited(offset, value), FILE)).isEmpty();
  }

  @Test
  void aNewerVersionIsRefusedByName() {
    assertThatThrownBy(() -> Journal.parse(edited(4, 2), FILE))
        .isInstanceOf(TransferException.class)
        .hasMessageContainingAll("run7.dat", "version 2");
  }

  @Test
  void rangesAreOrderedJoinedAndCutToTheFile() {
    Journal journal =
        new Journal(
            "",
            List.of(new Range(90, 50), new Range(5, 10), new Range(0, 8), new Range(200, 1)),
            "",
            Sharing.NEVER);

    assertThat(journal.within(100)).containsExactly(new Range(0, 15), new Range(90, 10));
  }

  private static byte[] edited(int offset, int value) {
    ByteBuffer bytes = ByteBuffer.wrap(stored()).putInt(offset, value);
    int end = bytes.limit() - Integer.BYTES;
    return bytes.putInt(end, Crc32c.of(bytes.slice(0, end))).array();
  }
}
