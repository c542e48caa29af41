package org.enablegrid.transfer.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.junit.jupiter.params.provider.MethodSource;

class JournalFuzzTest {
  private static final long SIZE_BYTES = 1L << 40;

  static Stream<byte[]> seeds() {
    List<Range> ranges = List.of(new Range(0, 10), new Range(20, 5));
    RecordedCrcs crcs = new RecordedCrcs(7, List.of(new RecordedCrcs.Piece(ranges.get(0), 1)));
    return Stream.of(RecordedCrcs.NONE, crcs)
        .map(each -> new Journal("owner", ranges, "id", new Sharing("m", 1, 2), each).toBytes());
  }

  @MethodSource("seeds")
  @FuzzTest
  void givesOrderedRangesInsideTheFileOrCountsAsDamaged(byte[] input) throws TransferException {
    byte[] bytes = input.clone();
    int end = bytes.length - Integer.BYTES;
    if (end >= 0) {
      // No fuzzer would find the CRC.
      ByteBuffer.wrap(bytes).putInt(end, Crc32c.of(ByteBuffer.wrap(bytes, 0, end)));
    }
    Optional<Journal> read;
    try {
      read = Journal.parse(bytes, FilePath.ROOT);
    } catch (TransferException newer) {
      assertThat(newer).hasMessageContaining("version");
      return;
    }
    if (read.isPresent()) {
      long next = 0;
      for (Range range : read.get().within(SIZE_BYTES)) {
        assertThat(range.offset()).isBetween(next, SIZE_BYTES - range.length());
        read.get().crcs().crcOf(range);
        next = range.end();
      }
      assertThat(Journal.parse(read.get().toBytes(), FilePath.ROOT).map(Journal::ranges))
          .contains(read.get().ranges());
    }
  }
}
