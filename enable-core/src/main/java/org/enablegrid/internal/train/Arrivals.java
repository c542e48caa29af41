package org.enablegrid.internal.train;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** When the bytes of one train arrived. Not thread-safe. */
public final class Arrivals {
  /** Bounds the quadratic work of {@link #firstFlight}; later points replace the last. */
  private static final int MAX_POINTS = 256;

  private static final long MIN_STALL_NANOS = 1_000_000;

  /** The part of a train that came without a stall, and how fast it came. */
  record Flight(long bytes, double bitsPerSecond) {}

  private final long[] nanos = new long[MAX_POINTS];
  private final long[] totals = new long[MAX_POINTS];
  private int count;

  /** Notes that this many bytes of the train had arrived by a time. */
  public void add(long atNanos, long totalBytes) {
    count = Math.min(count + 1, MAX_POINTS);
    nanos[count - 1] = atNanos;
    totals[count - 1] = totalBytes;
  }

  /**
   * Returns the rate up to the first stall, or null if there are too few points to tell. A lost
   * packet or a full window holds the rest back for a round trip, which says nothing of the link.
   * The rate is the median slope between any two points (Theil-Sen), which ignores late wake-ups.
   */
  @Nullable Flight firstFlight(long rttNanos) {
    int points = pointsBeforeStall(rttNanos);
    if (points < 2) {
      return null;
    }
    double[] slopes = new double[points * (points - 1) / 2];
    int next = 0;
    for (int i = 0; i < points; i++) {
      for (int j = i + 1; j < points; j++) {
        slopes[next++] = (totals[j] - totals[i]) * 8e9 / Math.max(1, nanos[j] - nanos[i]);
      }
    }
    Arrays.sort(slopes);
    return new Flight(totals[points - 1], slopes[slopes.length / 2]);
  }

  private int pointsBeforeStall(long rttNanos) {
    if (count < 2) {
      return count;
    }
    long[] gaps = new long[count - 1];
    Arrays.setAll(gaps, i -> nanos[i + 1] - nanos[i]);
    long[] sorted = gaps.clone();
    Arrays.sort(sorted);
    // On a slow, short path every gap exceeds the RTT; it takes three gaps to see that.
    long usualGap = gaps.length < 3 ? 0 : sorted[(gaps.length - 1) / 2];
    long stall = Math.max(Math.max(MIN_STALL_NANOS, rttNanos / 2), 4 * usualGap);
    int points = 1;
    while (points < count && gaps[points - 1] <= stall) {
      points++;
    }
    return points;
  }
}
