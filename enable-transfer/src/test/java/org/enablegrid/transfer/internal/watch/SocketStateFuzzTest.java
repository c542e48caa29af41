package org.enablegrid.transfer.internal.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** What ss prints, in which any program chooses its own name. */
class SocketStateFuzzTest {
  static Stream<byte[]> seeds() {
    return Stream.of(
        ("ESTAB 0 9 [::ffff:192.0.2.1]:22 192.0.2.7%eth0:5000 users:((\"scp\",pid=1,fd=3))\n"
                + "\t cubic rtt:50.1/2 mss:1448 cwnd:10 bytes_acked:7 busy:20ms\n")
            .getBytes(UTF_8));
  }

  @MethodSource("seeds")
  @FuzzTest
  void givesCountsAndNamesThatAreSafeToPrint(byte[] input) {
    for (SocketState socket : SocketState.parse(new String(input, UTF_8))) {
      assertThat(socket.tcp().values()).allMatch(value -> value >= 0);
      assertThat(socket.program().chars().anyMatch(Character::isISOControl)).isFalse();
    }
  }
}
