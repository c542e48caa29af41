package org.enablegrid.transfer.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameTest {
  private static final FileInfo LINK =
      FileInfo.of(
              FilePath.of(new byte[] {'a', '/', (byte) 0xff}),
              FileInfo.Kind.LINK,
              1L << 40,
              Instant.ofEpochSecond(-5, 999_999_999),
              02775)
          .withVersion(Long.MIN_VALUE)
          .withLinkTarget("../b".getBytes(UTF_8));

  private static FrameWriter frame() {
    return new FrameWriter(FrameType.FIRST_APPLICATION);
  }

  private static FrameReader read(FrameWriter frame) {
    return FrameReader.next(Unpooled.wrappedBuffer(frame.toFrame()), FrameReader.MAX_FRAME_BYTES);
  }

  @Test
  void theLayoutIsAsDocumented() {
    assertThat(frame().number(300).text("ab").flag(true).toFrame())
        .asHexString()
        .isEqualTo("0000000720AC0202616201");
  }

  @Test
  void fieldsComeBackAsTheyWent() {
    FrameReader frame = read(frame().info(LINK).crc(-1).range(new Range(1, Long.MAX_VALUE - 1)));

    assertThat(frame.info()).usingRecursiveComparison().isEqualTo(LINK);
    assertThat(frame.crc()).isEqualTo(-1);
    assertThat(frame.range()).isEqualTo(new Range(1, Long.MAX_VALUE - 1));
  }

  @Test
  void aFrameCutAnywhereIsMalformed() {
    byte[] whole = frame().info(LINK).toFrame();
    for (int end = Integer.BYTES; end < whole.length; end++) {
      byte[] cut = Arrays.copyOfRange(whole, Integer.BYTES, end);

      assertThatThrownBy(() -> new FrameReader(cut).info())
          .isInstanceOf(MalformedFrameException.class);
    }
  }

  @Test
  void randomDamageGivesAValueOrAMalformedFrameAndNothingElse() {
    SplittableRandom random = new SplittableRandom(1);
    byte[] whole = frame().info(LINK).list(List.of(new Range(1, 2)), FrameWriter::range).toFrame();
    int refused = 0;
    for (int round = 0; round < 2000; round++) {
      byte[] bytes = Arrays.copyOfRange(whole, Integer.BYTES, whole.length);
      random.ints(2, 1, bytes.length).forEach(index -> bytes[index] = (byte) random.nextInt());
      try {
        FrameReader frame = new FrameReader(bytes);
        frame.info();
        frame.list(FrameReader::range);
      } catch (MalformedFrameException expected) {
        refused++;
      }
    }

    assertThat(refused).isBetween(1, 1999);
  }

  @ParameterizedTest
  @ValueSource(strings = {"../outside", "a/../../outside", "a\0b"})
  void aPathThatLeavesItsRootNeverGetsIn(String path) {
    assertThatThrownBy(read(frame().text(path))::path).isInstanceOf(MalformedFrameException.class);
  }

  @Test
  void aPeersTextCannotDriveATerminal() {
    assertThat(read(frame().text("a\033[2J\nb")).text()).isEqualTo("a?[2J?b");
  }

  @Test
  void aNewerHelloIsRefusedByItsVersion() {
    ByteBuf hello = Unpooled.wrappedBuffer(new FrameWriter(FrameType.HELLO).number(99).toFrame());

    assertThatThrownBy(() -> Hello.read(hello))
        .isInstanceOf(TransferException.class)
        .hasMessageContaining("not 99");
  }
}
