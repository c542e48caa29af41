package org.enablegrid.transfer.internal.diagnosis;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.enablegrid.transfer.model.Finding;

/** Quantities and hosts, as the evidence of a diagnosis or a trace names them. */
public final class Words {
  private Words() {}

  public static String rate(long bytesPerSecond) {
    return rate((double) bytesPerSecond);
  }

  public static String rate(double bytesPerSecond) {
    return scaled(8 * bytesPerSecond) + "bit/s";
  }

  static String bytes(long bytes) {
    return scaled((double) bytes) + "B";
  }

  static String time(long micros) {
    return micros < 1_000_000 ? millis(micros) : number(micros / 1e6) + " s";
  }

  public static String millis(long micros) {
    return number(micros / 1e3) + " ms";
  }

  public static String percent(double share) {
    return rounded(100 * share, 2).toPlainString() + "%";
  }

  public static BigDecimal rounded(double value, int digits) {
    return BigDecimal.valueOf(value).round(new MathContext(digits)).stripTrailingZeros();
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
    return rounded(value, 3).toPlainString();
  }
}
