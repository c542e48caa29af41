package org.enablegrid.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class TlsRecordsTest {
  @Test
  void whatARecordLacksIsKnownHoweverItsBytesAreCut() {
    Random random = new Random(8446);
    TlsRecords records = new TlsRecords();
    EmbeddedChannel channel = new EmbeddedChannel(records);
    ByteBuf stream = Unpooled.buffer();
    TreeSet<Integer> starts = new TreeSet<>(List.of(0));
    for (int i = 0; i < 300; i++) {
      int length = random.nextBoolean() ? random.nextInt(3) : random.nextInt(600);
      stream.writeByte(23).writeShort(0x0303).writeShort(length).writeZero(length);
      starts.add(stream.writerIndex());
    }
    while (stream.isReadable()) {
      int count = 1 + random.nextInt(random.nextBoolean() ? 4 : 400);
      channel.writeInbound(stream.readRetainedSlice(Math.min(count, stream.readableBytes())));
      int position = stream.readerIndex();
      int held = position - starts.floor(position);
      assertThat(records.heldBytes()).isEqualTo(held);
      assertThat(records.dueBytes()).isEqualTo(held < 5 ? 0 : starts.higher(position) - position);
    }
    channel.finishAndReleaseAll();
  }
}
