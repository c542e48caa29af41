package org.enablegrid.internal.train;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The probe protocol. */
class MessageFuzzTest {
  private static byte[] bytesOf(Message message) {
    return ByteBufUtil.getBytes(message.writeTo(Unpooled.buffer()));
  }

  static Stream<byte[]> seeds() {
    return Stream.of(Message.Type.values()).map(type -> bytesOf(new Message(type, 1000, 9000, 0)));
  }

  @MethodSource("seeds")
  @FuzzTest
  void isAMeasurementOrRefused(byte[] input) {
    byte[] bytes = Arrays.copyOf(input, Message.BYTES);
    try {
      Message message = Message.read(ByteBuffer.wrap(bytes));
      assertThat(bytesOf(message)).isEqualTo(bytes);
      assertThat(message.toResult().toMeasurement()).isNotNull();
    } catch (IOException refused) {
      assertThat(refused.getMessage()).startsWith("the peer ");
    }
  }
}
