package org.enablegrid.transfer.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.MemoryBudget;

/** A data stream without a socket, which keeps what its decoder gives. */
final class DecodedStream implements BlockDecoder.Events {
  final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
  final List<BlockDecoder.Arrival> arrivals = new ArrayList<>();
  final EmbeddedChannel channel;

  DecodedStream(long memoryBytes) {
    channel = new EmbeddedChannel(new BlockDecoder(new MemoryBudget(() -> memoryBytes), this));
    channel.config().setAllocator(allocator);
  }

  void releaseBlocks() {
    arrivals.stream().filter(each -> each.block() != null).forEach(each -> each.block().release());
    arrivals.clear();
  }

  void assertEndsWithNoBufferLeft() {
    channel.finishAndReleaseAll();
    releaseBlocks();
    assertThat(allocator.metric().usedDirectMemory()).isZero();
  }

  @Override
  public void arrived(List<BlockDecoder.Arrival> batch) {
    arrivals.addAll(batch);
  }

  @Override
  public void opened(Channel opened) {}

  @Override
  public void paused() {}

  @Override
  public void closed() {}
}
