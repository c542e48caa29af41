package org.enablegrid.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.stream.Stream;
import org.enablegrid.model.Subnet;
import org.junit.jupiter.params.provider.MethodSource;

/** Lines of HTTP, FTP and GridFTP logs. */
class LogFuzzTest {
  static Stream<byte[]> seeds() {
    return Stream.of(
            "data:443 ::ffff:192.0.2.7 - - [25/Dec/2026:10:00:00 +0000] \"GET /a HTTP/1.1\" 200 5",
            "Fri Dec  4 10:00:00 2026 12 192.0.2.7 1000 /a_b b _ o a me ftp 0 * c",
            "DATE=20261225100000.12 HOST=data FILE=/a b DEST=1[2001:db8::7%1] TYPE=RETR")
        .map(text -> text.getBytes(UTF_8));
  }

  @MethodSource("seeds")
  @FuzzTest
  void namesANumericAddressOrNobody(byte[] input) {
    LogLines.client(new String(input, UTF_8))
        .ifPresent(
            client -> {
              // An address that had been looked up would show its name before the slash.
              assertThat(client.toString()).startsWith("/");
              assertThat(Subnet.parse(client.getHostAddress()).contains(client)).isTrue();
            });
  }
}
