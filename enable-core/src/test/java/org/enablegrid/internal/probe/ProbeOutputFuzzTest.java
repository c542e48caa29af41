package org.enablegrid.internal.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** What ping, traceroute, tracepath and iperf3 print. */
class ProbeOutputFuzzTest {
  static Stream<byte[]> seeds() {
    return Stream.of(
            "64 bytes from 192.0.2.7: icmp_seq=1 ttl=63 time=50.1 ms\n"
                + "rtt min/avg/max/mdev = 50.071/50.100/50.200/0.010 ms\n",
            " 1  192.0.2.1  0.1 ms\n 2  * 2001:db8::1  9 ms !H\n 3:  192.0.2.7  5ms reached\n",
            "{\"end\":{\"sum_received\":{\"bits_per_second\":9.4e8}},\"a\":[1,null,true]}",
            "{\"error\":\"unable to connect\",\"end\":{}}")
        .map(text -> text.getBytes(UTF_8));
  }

  @MethodSource("seeds")
  @FuzzTest
  void givesPossibleFiguresOrNone(byte[] input) {
    String text = new String(input, UTF_8);
    PingOutput ping = PingOutput.parse(text);
    assertThat(ping.replyMillis()).allMatch(millis -> millis >= 0 && Double.isFinite(millis));
    assertThat(ping.isSilent() || Double.isFinite(ping.minMillis())).isTrue();
    assertThat(TracerouteProbe.parse(text)).doesNotHaveDuplicates();
    try {
      assertThat(Iperf3Probe.parse(text)).isPositive();
    } catch (IOException refused) {
      assertThat(refused.getMessage()).isNotBlank();
    }
  }
}
