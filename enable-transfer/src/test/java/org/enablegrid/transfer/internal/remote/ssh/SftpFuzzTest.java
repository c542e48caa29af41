package org.enablegrid.transfer.internal.remote.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.FilePath;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** The names and attributes of an SFTP listing. */
class SftpFuzzTest {
  static Stream<byte[]> seeds() {
    String names = "00000001" + "0000000161" + "00000000";
    String attributes = "8000000f" + "0000000000000005" + "0000000100000002" + "000081a4";
    String timesAndExtension = "0000000300000004" + "00000001" + "0000000178" + "00000000";
    return Stream.of(HexFormat.of().parseHex(names + attributes + timesAndExtension));
  }

  @Test
  void aNegativeSizeIsMalformed() {
    byte[] attributes = HexFormat.of().parseHex("00000001" + "ff".repeat(Long.BYTES));
    SftpReply reply = new SftpReply(SftpReply.ATTRS, ByteBuffer.wrap(attributes), null);

    assertThatThrownBy(() -> reply.attributes(FilePath.ROOT))
        .hasMessageContaining("other than SFTP");
  }

  @MethodSource("seeds")
  @FuzzTest
  void givesEntriesOrIsMalformed(byte[] input) {
    SftpReply reply = new SftpReply(SftpReply.NAME, ByteBuffer.wrap(input), null);
    try {
      for (int count = reply.int32(); count > 0; count--) {
        reply.string();
        reply.data();
        reply.owner();
        assertThat(reply.attributes(FilePath.ROOT).sizeBytes()).isNotNegative();
      }
    } catch (UncheckedIOException refused) {
      assertThat(refused).hasMessageContaining("other than SFTP");
    }
  }
}
