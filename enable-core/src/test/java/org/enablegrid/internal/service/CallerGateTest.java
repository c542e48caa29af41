package org.enablegrid.internal.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.enablegrid.testing.Fixtures.NOW;

import java.util.stream.IntStream;
import org.enablegrid.internal.util.Addresses;
import org.junit.jupiter.api.Test;

class CallerGateTest {
  private final CallerGate gate = new CallerGate();

  @Test
  void limitsTheRateOfAWholeIpv6Network() {
    long admitted =
        IntStream.range(0, 100)
            .filter(host -> gate.admitTest(Addresses.parse("2001:db8::" + host), NOW))
            .count();

    assertThat(admitted).isEqualTo(16);
    assertThat(gate.admitTest(Addresses.parse("2001:db8:1::1"), NOW)).isTrue();
    assertThat(gate.admitTest(Addresses.parse("2001:db8::1"), NOW + 11_000)).isTrue();
  }
}
