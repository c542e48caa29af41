package org.enablegrid.transfer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.enablegrid.model.Subnet;
import org.enablegrid.transfer.internal.names.Glob;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.junit.jupiter.params.provider.MethodSource;

/** Locations, URLs, hosts, networks, patterns and quantities. */
class ArgumentFuzzTest {
  private static final List<Consumer<String>> PARSERS =
      List.of(
          text -> assertThat(OsText.of(Location.parse(text))).isNotEmpty(),
          text -> Site.of("a", Assignment.items(text), () -> ""),
          text -> new HostList(text).includes(URI.create("http://a.example:1")),
          text ->
              assertThat(Subnet.parse(Subnet.parse(text).toString())).isEqualTo(Subnet.parse(text)),
          text -> Glob.of(text).covers(text.split("/", -1), false),
          text -> assertThat(Units.bytesPerSecond(text)).isNotNegative(),
          text -> assertThat(Units.bufferBytes(text)).isNotNegative(),
          text -> assertThat(Units.duration(text).isNegative()).isFalse(),
          text -> assertThat(Modes.directory(text)).isBetween(0, 03777));

  static Stream<byte[]> seeds() {
    return Stream.of(
            "site:/a/./b/",
            "https://me:pw@[::1]:8/a%20b?c=d",
            "a:1, [::1]:2 *.example",
            "2001:db8::/32",
            "/**/[!a-c]?\\*/",
            "1.5 MiB/s",
            "400Mbit",
            "90s",
            "2775")
        .map(text -> text.getBytes(UTF_8));
  }

  @MethodSource("seeds")
  @FuzzTest
  void keepsItsBytesAndIsAValueOrRefused(byte[] input) {
    String text = OsText.decode(input);
    assertThat(OsText.encode(text)).isEqualTo(input);
    for (Consumer<String> parser : PARSERS) {
      try {
        parser.accept(text);
      } catch (IllegalArgumentException refused) {
        assertThat(refused.getMessage()).isNotBlank();
      }
    }
  }
}
