package org.enablegrid.transfer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitsTest {
  @ParameterizedTest
  @CsvSource({
    "50M,50000000",
    "50m,50000000",
    "50 MB/s,50000000",
    "50MBps,50000000",
    "400Mbit,50000000",
    "400mbit/s,50000000",
    "400Mbps,50000000",
    "48MiB,50331648",
    "1.5k,1500",
    "0.1Gbit,12500000",
    "7,7"
  })
  void readsRates(String text, long bytesPerSecond) {
    assertThat(Units.bytesPerSecond(text)).isEqualTo(bytesPerSecond);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "M",
        "-5M",
        "1,5M",
        "1.2.3",
        "5X",
        "5MM",
        "1e9",
        "50Mb",
        "50Mb/s",
        "99999999999T"
      })
  void refusesWhatIsNoRateOrIsAmbiguous(String text) {
    assertThatThrownBy(() -> Units.bytesPerSecond(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("'" + text + "'");
  }

  @ParameterizedTest
  @CsvSource({"0,PT0S", "90,PT90S", "250ms,PT0.25S", "10m,PT10M", "1.5h,PT90M", "7d,P7D"})
  void readsTimes(String text, Duration expected) {
    assertThat(Units.duration(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "0,0 B",
    "999,999 B",
    "1000,1.00 kB",
    "9996,10.0 kB",
    "999500,1.00 MB",
    "4294967297,4.29 GB"
  })
  void writesSizesToThreeDigits(long bytes, String expected) {
    assertThat(Format.bytes(bytes)).isEqualTo(expected);
  }
}
