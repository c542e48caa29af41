package org.enablegrid.model;

import java.time.Duration;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Validation shared by this package's values, which keep an unset figure as zero. */
final class Checks {
  private Checks() {}

  static long positive(String what, long value) {
    if (value <= 0) {
      throw new IllegalArgumentException("the " + what + " must be positive, not " + value);
    }
    return value;
  }

  static Duration rtt(Duration rtt) {
    if (rtt.isNegative() || rtt.compareTo(Duration.ofHours(1)) > 0) {
      throw new IllegalArgumentException("the RTT must be from zero to an hour, not " + rtt);
    }
    return rtt;
  }

  static Duration period(String what, Duration period) {
    if (period.compareTo(Duration.ofSeconds(1)) < 0 || period.compareTo(Duration.ofDays(366)) > 0) {
      throw new IllegalArgumentException(
          "the " + what + " must be from a second to a year, not " + period);
    }
    return period;
  }

  static double lossRate(double rate) {
    if (!(rate >= 0 && rate <= 1)) {
      throw new IllegalArgumentException("the loss rate must be from 0 to 1, not " + rate);
    }
    return rate;
  }

  static OptionalLong ifPositive(long value) {
    return value > 0 ? OptionalLong.of(value) : OptionalLong.empty();
  }

  static OptionalInt ifPositive(int value) {
    return value > 0 ? OptionalInt.of(value) : OptionalInt.empty();
  }
}
