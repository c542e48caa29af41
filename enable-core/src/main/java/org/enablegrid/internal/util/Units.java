package org.enablegrid.internal.util;

import java.time.Duration;

/** Converts and prints figures, without {@code String.format}, which is slow to load. */
public final class Units {
  private Units() {}

  public static double millis(Duration duration) {
    return duration.toNanos() / 1e6;
  }

  public static Duration ofMillis(double millis) {
    return Duration.ofNanos(Math.round(millis * 1e6));
  }

  public static long ofMegabits(double megabits) {
    return Math.round(megabits * 1e6);
  }

  public static String describeRate(double bitsPerSecond) {
    return rounded(bitsPerSecond / 1e6) + " Mbit/s";
  }

  public static String describeBytes(long bytes) {
    return bytes < 1e6 ? rounded(bytes / 1e3) + " kB" : rounded(bytes / 1e6) + " MB";
  }

  /** Prints 180 for 180.2, 4.5 for 4.52 and 0.045 for 0.0452. */
  public static String rounded(double value) {
    double scale = value >= 10 ? 1 : value >= 1 ? 10 : 1000;
    double kept = Math.round(value * scale) / scale;
    return kept == Math.rint(kept) ? Long.toString((long) kept) : Double.toString(kept);
  }
}
