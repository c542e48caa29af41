package org.enablegrid.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.enablegrid.internal.util.Addresses;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SubnetTest {
  @ParameterizedTest
  @CsvSource({
    "192.0.2.64/26, 192.0.2.64, true",
    "192.0.2.64/26, 192.0.2.128, false",
    "0.0.0.0/0, 198.51.100.1, true",
    "0.0.0.0/0, ::1, false",
    "2001:DB8::/33, 2001:db8:7fff::1, true",
    "2001:db8::/33, 2001:db8:8000::1, false",
    "192.0.2.1, ::ffff:192.0.2.1, true"
  })
  void contains(String network, String address, boolean expected) {
    Subnet subnet = Subnet.parse(network);

    assertThat(subnet.contains(Addresses.parse(address))).isEqualTo(expected);
    assertThat(Subnet.parse(subnet.toString())).isEqualTo(subnet);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "localhost",
        "10/8",
        "192.0.2.256",
        "192.0.2.0/",
        "192.0.2.0/33",
        "192.0.2.0/-1",
        "::/129",
        "a:b",
        "192.0.2.0/8/8"
      })
  void refusesAnythingElse(String text) {
    assertThatThrownBy(() -> Subnet.parse(text)).isInstanceOf(IllegalArgumentException.class);
  }
}
