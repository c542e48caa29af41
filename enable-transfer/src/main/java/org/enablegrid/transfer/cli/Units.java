package org.enablegrid.transfer.cli;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Reads quantities as people write them. What is refused throws IllegalArgumentException. */
final class Units {
  private static final String PREFIXES = "kmgt";
  private static final int MAX_CHARS = 40;

  private Units() {}

  static int integer(String text, int min, int max) {
    try {
      int value = Integer.parseInt(text);
      if (value >= min && value <= max) {
        return value;
      }
    } catch (NumberFormatException e) {
      throw refuse(text, "a whole number from " + min + " to " + max);
    }
    throw refuse(text, "from " + min + " to " + max);
  }

  /** A port to listen on; 0 takes any that is free. */
  static int port(String text) {
    return integer(text, 0, 65535);
  }

  /** {@code 4M} is 4,000,000 bytes and {@code 4MiB} is 4,194,304. */
  static int bufferBytes(String text) {
    long bytes = bytes(text, unit(text), 1, "a size, such as 512KiB, 4M or 16MiB");
    if (bytes > 1 << 30) {
      throw refuse(text, "a size of at most 1GiB, the largest window that TCP has");
    }
    return (int) bytes;
  }

  static long sizeBytes(String text) {
    return bytes(text, unit(text), 1, "a size, such as 500M, 20GiB or 1T");
  }

  /** {@code 50M}, {@code 50MB/s}, {@code 400Mbit} and {@code 400Mbps} are the same rate. */
  static long bytesPerSecond(String text) {
    String expected = "a rate, such as 50M, 48MiB or 400Mbit";
    String unit = unit(text);
    if (text.endsWith("Bps")) {
      return bytes(text, withoutSuffix(unit, "ps"), 1, expected);
    }
    unit = withoutSuffix(unit, "/s");
    for (String bits : List.of("bit", "bits", "bps")) {
      if (unit.endsWith(bits)) {
        return bytes(text, withoutSuffix(unit, bits), 8, expected);
      }
    }
    if (unit.length() == 2 && withoutSuffix(text, "/s").endsWith("b")) {
      throw new IllegalArgumentException(
          OsText.quote(text) + " could be bits or bytes; write 'bit' or 'B' in place of 'b'");
    }
    return bytes(text, unit, 1, expected);
  }

  /** {@code 90} and {@code 90s}, {@code 10m}, {@code 1.5h}, {@code 7d}. */
  static Duration duration(String text) {
    String expected = "a time, such as 90s, 10m, 2h or 7d";
    long unitMillis =
        switch (unit(text)) {
          case "ms" -> 1;
          case "", "s", "sec" -> 1000;
          case "m", "min" -> 60_000;
          case "h" -> 3_600_000;
          case "d" -> 86_400_000;
          default -> throw refuse(text, expected);
        };
    return Duration.ofNanos(scale(text, unitMillis * 1_000_000, 1, expected));
  }

  /** For a setting where a forgotten unit would do harm, as bytes or seconds are never meant. */
  static String withUnit(String text, String example) {
    if (unit(text).isEmpty() && !text.equals("0")) {
      throw new IllegalArgumentException(OsText.quote(text) + " needs a unit, as in " + example);
    }
    return text;
  }

  private static long bytes(String text, String unit, int divisor, String expected) {
    String prefix = withoutSuffix(unit, "b");
    long factor = 1;
    if (!prefix.isEmpty()) {
      int power = PREFIXES.indexOf(prefix.charAt(0)) + 1;
      boolean binary = prefix.substring(1).equals("i");
      if (power == 0 || (prefix.length() > 1 && !binary)) {
        throw refuse(text, expected);
      }
      factor = (long) Math.pow(binary ? 1024 : 1000, power);
    }
    return scale(text, factor, divisor, expected);
  }

  private static long scale(String text, long factor, int divisor, String expected) {
    if (text.length() > MAX_CHARS) {
      throw refuse(text, expected);
    }
    try {
      return new BigDecimal(text.substring(0, numberLength(text)))
          .multiply(BigDecimal.valueOf(factor))
          .divide(BigDecimal.valueOf(divisor), 0, RoundingMode.UP)
          .longValueExact();
    } catch (NumberFormatException e) {
      throw refuse(text, expected);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(OsText.quote(text) + " is too large", e);
    }
  }

  private static String unit(String text) {
    return TextFile.trim(text.substring(numberLength(text))).toLowerCase(Locale.ROOT);
  }

  private static int numberLength(String text) {
    int length = 0;
    while (length < text.length() && "0123456789.".indexOf(text.charAt(length)) >= 0) {
      length++;
    }
    return length;
  }

  private static String withoutSuffix(String text, String suffix) {
    return text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text;
  }

  private static IllegalArgumentException refuse(String text, String expected) {
    return new IllegalArgumentException(OsText.quote(text) + " is not " + expected);
  }
}
