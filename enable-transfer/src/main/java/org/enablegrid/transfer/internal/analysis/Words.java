package org.enablegrid.transfer.internal.analysis;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** Writes quantities for a verdict, to three digits. */
final class Words {
  private static final List<String> PREFIXES = List.of("", "k", "M", "G", "T");

  private Words() {}

  static String rate(double bytesPerSecond) {
    double value = 8 * bytesPerSecond;
    int power = 0;
    for (; value >= 999.5 && power < PREFIXES.size() - 1; power++) {
      value /= 1000;
    }
    return digits(value, 3) + " " + PREFIXES.get(power) + "bit/s";
  }

  static String millis(long micros) {
    return digits(micros / 1e3, 3) + " ms";
  }

  static String percent(double share) {
    return digits(100 * share, 2) + "%";
  }

  static String capitalised(String clause) {
    return clause.substring(0, 1).toUpperCase(Locale.ROOT) + clause.substring(1);
  }

  static BigDecimal rounded(double value, int digits) {
    return BigDecimal.valueOf(value).round(new MathContext(digits)).stripTrailingZeros();
  }

  private static String digits(double value, int digits) {
    return rounded(value, digits).toPlainString();
  }
}
