package org.enablegrid.transfer.internal.remote.gridftp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FilePath;
import org.junit.jupiter.params.provider.MethodSource;

/** Replies, markers, addresses, listings and the headers of MODE E. */
class FtpFuzzTest {
  private static final FilePath DIRECTORY = FilePath.of("top");

  private interface Reading {
    void run() throws IOException;
  }

  static Stream<byte[]> seeds() {
    return Stream.of(
            "211-Extensions\r\n CKSM MD5:10;\r\n PARALLEL\r\n211 End.\r\n",
            "229-Striped\r\n 192,0,2,7,195,80\r\n229 (|||50000|)\r\n",
            "111 Range Marker 0-10,20-30\r\n",
            "112-Perf Marker\r\n Stripe Index: 0\r\n Stripe Bytes Transferred: 5\r\n112 End.\r\n",
            "550 /top: No such file\r\n",
            "Type=file;Size=5;Modify=20260101120000.5;UNIX.mode=0644; a b\r\n"
                + "type=OS.unix=slink:x;unique=1; l\r\n",
            "total 1\nlrwxrwxrwx 1 me us 7 Jan  1 12:00 a -> b\n-rw-r--r-- 1 0 0 5 Jan 1 2026 c\n",
            new String(new BlockHeader(BlockHeader.END_OF_DATA, 5, 9).toBytes(), ISO_8859_1))
        .map(text -> text.getBytes(ISO_8859_1));
  }

  @MethodSource("seeds")
  @FuzzTest
  void isUnderstoodOrRefusedInWordsThatAreSafeToPrint(byte[] input) {
    attempt(() -> interpret(Reply.read(new ByteArrayInputStream(input))));
    attempt(() -> BlockHeader.read(new ByteArrayInputStream(input)));
    attempt(() -> list(input, true));
    attempt(() -> list(input, false));
  }

  private static void interpret(Reply reply) throws IOException {
    Features.of(reply).hasChecksum(ChecksumAlgorithm.MD5);
    new Headway(0, 0).heard(reply, 0, 1);
    attempt(
        () -> DataAddresses.announce(DataAddresses.parse(reply, InetAddress.getLoopbackAddress())));
    attempt(() -> Entry.parseTime(reply.text()));
    attempt(
        () -> {
          RangeSet held = new RangeSet();
          held.addMarker(reply);
          assertThat(held.bytes()).isNotNegative();
        });
    throw Faults.refused("read", DIRECTORY, reply);
  }

  private static void list(byte[] input, boolean facts) throws IOException {
    for (Entry entry : Entry.ofListing(new String(input, ISO_8859_1), facts)) {
      assertThat(entry.in(DIRECTORY).path().parent()).isEqualTo(DIRECTORY);
    }
  }

  private static void attempt(Reading reading) {
    try {
      reading.run();
    } catch (IOException refused) {
      assertThat(refused.getMessage().chars().anyMatch(Character::isISOControl)).isFalse();
    }
  }
}
