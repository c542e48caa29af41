package org.enablegrid.transfer.internal.diagnosis;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.enablegrid.transfer.model.Finding;

/** Quantities and hosts, as evidence names them. */
final class Words {
  private static final MathContext THREE_DIGITS = new MathContext(3);

  private Words() {}

  static String rate(long bytesPerSecond) {
    return scaled(8.0 * bytesPerSecond) + "bit/s";
  }

  static String bytes(long bytes) {
    return scaled((double) bytes) + "B";
  }

  static String time(long micros) {
    return micros < 1_000_000 ? number(micros / 1e3) + " ms" : number(micros / 1e6) + " s";
  }

  static String percent(double share) {
    return BigDecimal.valueOf(100 * share).round(new MathContext(2)).toPlainString() + "%";
  }

  static String host(Finding.Host host) {
    return switch (host) {
      case LOCAL -> "this host";
      case REMOTE -> "the site's host";
      case PATH -> "the path";
    };
  }

  private static String scaled(double amount) {
    List<String> prefixes = List.of(" ", " k", " M", " G", " T");
    int power = 0;
    double value = amount;
    for (; value >= 999.5 && power < prefixes.size() - 1; power++) {
      value /= 1000;
    }
    return number(value) + prefixes.get(power);
  }

  private static String number(double value) {
    return BigDecimal.valueOf(value).round(THREE_DIGITS).stripTrailingZeros().toPlainString();
  }
}
