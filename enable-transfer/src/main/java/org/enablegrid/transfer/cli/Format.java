package org.enablegrid.transfer.cli;

import java.time.Duration;
import java.util.List;
import org.enablegrid.transfer.model.Progress;

/** Writes quantities for people, in any locale, without the start-up cost of a Formatter. */
final class Format {
  private static final List<String> PREFIXES = List.of("", "k", "M", "G", "T", "P", "E");

  private Format() {}

  static String bytes(long bytes) {
    return bytes < 1000 ? bytes + " B" : scaled((double) bytes, "B");
  }

  static String bitRate(double bitsPerSecond) {
    return scaled(bitsPerSecond, "bit/s");
  }

  static String byteRate(double bytesPerSecond) {
    return scaled(bytesPerSecond, "B/s");
  }

  /** What moved, over all the time so far. */
  static double meanBytesPerSecond(Progress progress) {
    return progress.bytesMoved() * 1e9 / Math.max(1, progress.elapsed().toNanos());
  }

  static String duration(Duration duration) {
    long seconds = duration.toSeconds();
    if (seconds == 0) {
      return threeDigits(duration.toNanos() / 1e6) + " ms";
    } else if (seconds < 60) {
      return threeDigits(duration.toMillis() / 1e3) + " s";
    } else if (seconds < 3600) {
      return seconds / 60 + " min " + seconds % 60 + " s";
    }
    return seconds / 3600 + " h " + seconds / 60 % 60 + " min";
  }

  /** "1 file", "2 files". */
  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** "4 streams with 8.39 MB buffers". */
  static String streams(int streams, long bufferBytes) {
    return count(streams, "stream")
        + " with "
        + (bufferBytes == 0 ? "autotuned" : bytes(bufferBytes))
        + " buffers";
  }

  private static String scaled(double amount, String unit) {
    int power = 0;
    double value = amount;
    while (value >= 999.5 && power < PREFIXES.size() - 1) {
      value /= 1000;
      power++;
    }
    return threeDigits(value) + " " + PREFIXES.get(power) + unit;
  }

  private static String threeDigits(double value) {
    if (value >= 99.95) {
      return Long.toString(Math.round(value));
    }
    int scale = value >= 9.995 ? 10 : 100;
    long units = Math.round(value * scale);
    return units / scale + "." + Long.toString(scale + units % scale).substring(1);
  }

  /** Adds ", 3 failed", unless the count is 0. */
  static void appendCount(StringBuilder line, long count, String what) {
    if (count > 0) {
      line.append(", " + count + " " + what);
    }
  }
}
