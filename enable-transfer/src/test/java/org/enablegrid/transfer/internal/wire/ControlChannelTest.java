package org.enablegrid.transfer.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ControlChannelTest implements ControlChannel.Events {
  private final EmbeddedChannel loop = new EmbeddedChannel();
  private final ControlChannel control = new ControlChannel(new Loop(loop.eventLoop()), this);
  private final List<String> heard = new ArrayList<>();
  private EmbeddedChannel connection = new EmbeddedChannel(control.newConnection());

  private static byte[] saying(String text) {
    return new FrameWriter(FrameType.FIRST_APPLICATION).text(text).toFrame();
  }

  private static byte[] resume(long firstFrame, long receivedFrames) {
    return new FrameWriter(FrameType.RESUME).number(firstFrame).number(receivedFrames).toFrame();
  }

  private void receive(byte[]... pieces) {
    connection.writeInbound(Unpooled.wrappedBuffer(pieces));
    loop.runPendingTasks();
  }

  @Test
  void framesSplitAtEveryByteArriveWhole() {
    for (byte next : ByteBufUtil.getBytes(Unpooled.wrappedBuffer(saying("one"), saying("two")))) {
      receive(new byte[] {next});
    }

    assertThat(heard).containsExactly("one", "two");
  }

  @Test
  void aNewConnectionMakesUpForATruncatedFrameAndRepeatsNone() {
    receive(saying("one"), Arrays.copyOf(saying("two"), 6));
    connection.close();
    connection = new EmbeddedChannel(control.newConnection());

    receive(resume(0, 0), saying("one"), saying("two"));

    assertThat(heard).containsExactly("one", "(disconnected)", "two");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, FrameReader.MAX_FRAME_BYTES + 1, -1})
  void anImpossibleLengthIsRefusedBeforeItsBytesCome(int length) {
    receive(ByteBuffer.allocate(Integer.BYTES).putInt(length).array());

    assertThat(heard).containsExactly("(violated)");
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "0, 1"})
  void aResumeThatSkipsOrInventsFramesIsRefused(long firstFrame, long receivedFrames) {
    receive(resume(firstFrame, receivedFrames));

    assertThat(heard).containsExactly("(violated)");
  }

  @Override
  public void frame(FrameReader frame) {
    heard.add(frame.text());
  }

  @Override
  public void disconnected(Throwable cause) {
    heard.add("(disconnected)");
  }

  @Override
  public void violated(MalformedFrameException violation) {
    heard.add("(violated)");
  }
}
