package org.enablegrid.internal.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostPortTest {
  @ParameterizedTest
  @CsvSource({
    "h,h,9",
    "h:1,h,1",
    "' h_1.x:65535 ',h_1.x,65535",
    "[::1]:1,::1,1",
    "[::1],::1,9",
    "::1,::1,9",
    "[fe80::1%lo]:2,fe80::1%lo,2"
  })
  void parsesAndPrints(String text, String host, int port) {
    HostPort parsed = HostPort.parse(text, 9);
    assertThat(parsed)
        .isEqualTo(new HostPort(host, port))
        .isEqualTo(HostPort.parse(parsed.toString(), 5));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ":1",
        "h:",
        "h:0",
        "h:65536",
        "h:x",
        "[::1",
        "[::1]x",
        "[]",
        "a b",
        "-h",
        "https://h",
        "u@h"
      })
  void refusesWithARemedy(String text) {
    assertThatThrownBy(() -> HostPort.parse(text, 9))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageMatching(".*; (write|use) .*");
  }
}
