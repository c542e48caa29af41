package org.enablegrid.transfer.internal.remote.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.Zeros;
import org.junit.jupiter.api.Test;

class OrderedBlocksTest {
  private static final int MIB = 1 << 20;

  private final MemoryBudget memory = new MemoryBudget(() -> MIB);
  private final List<Range> lost = new ArrayList<>();
  private final OrderedBlocks blocks = new OrderedBlocks(lost::add);

  private void add(long offset, int length) {
    memory.take(length);
    blocks.add(Zeros.block(new Range(offset, length), memory));
  }

  private List<Range> drain() {
    List<Range> ranges = new ArrayList<>();
    for (Block next = blocks.poll(); next != null; next = blocks.poll()) {
      ranges.add(next.range());
      next.release();
    }
    return ranges;
  }

  @Test
  void anEarlyBlockWaitsOutsideTheBudgetAndRepeatsAreCut() {
    add(100, MIB);
    assertThat(drain()).isEmpty();
    assertThat(memory.hasRoom()).isTrue();

    add(0, 200);
    assertThat(memory.hasRoom()).isFalse();
    assertThat(drain()).containsExactly(new Range(0, 100), new Range(100, MIB));
    assertThat(blocks.wholeCrc()).isEqualTo(Zeros.crc(100 + MIB));
  }

  @Test
  void oneThatIsTooEarlyIsAskedForAgainInTime() {
    add(OrderedBlocks.HOLD_BYTES, 10);
    assertThat(lost).isEmpty();

    for (long offset = 0; offset < OrderedBlocks.HOLD_BYTES * 3 / 4; offset += MIB) {
      add(offset, MIB);
    }
    assertThat(lost).containsExactly(new Range(OrderedBlocks.HOLD_BYTES, 10));
  }
}
