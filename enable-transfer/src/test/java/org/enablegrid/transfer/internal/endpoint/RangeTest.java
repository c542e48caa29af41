package org.enablegrid.transfer.internal.endpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangeTest {
  @ParameterizedTest
  @CsvSource({"-1, 1", "0, -1", "9223372036854775807, 1"})
  void liesWithinAPossibleFile(long offset, long length) {
    assertThatIllegalArgumentException().isThrownBy(() -> new Range(offset, length));
  }

  @Test
  void headAndTailDivideIt() {
    Range range = new Range(10, 5);

    assertThat(List.of(range.head(2), range.tail(2)))
        .containsExactly(new Range(10, 2), new Range(12, 3));
    assertThat(List.of(range.head(9), range.tail(9))).containsExactly(range, new Range(15, 0));
  }

  @Test
  void withoutLeavesExactlyTheBytesNotTaken() {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 500; round++) {
      Range whole = new Range(random.nextInt(40), random.nextInt(60));
      List<Range> taken =
          random
              .ints(random.nextInt(6), 0, 100)
              .sorted()
              .mapToObj(offset -> new Range(offset, random.nextInt(30)))
              .toList();
      BitSet expected = bytesOf(List.of(whole));
      expected.andNot(bytesOf(taken));

      List<Range> gaps = whole.without(taken);

      assertThat(bytesOf(gaps)).isEqualTo(expected);
      assertThat(gaps.stream().mapToLong(Range::length).sum()).isEqualTo(expected.cardinality());
    }
  }

  private static BitSet bytesOf(List<Range> ranges) {
    BitSet bytes = new BitSet();
    ranges.forEach(range -> bytes.set((int) range.offset(), (int) range.end()));
    return bytes;
  }
}
