package org.enablegrid.transfer.internal.trace;

import java.util.stream.LongStream;

/** Order statistics of a sample. */
public final class Quantiles {
  private final long[] sorted;

  public Quantiles(LongStream values) {
    this.sorted = values.sorted().toArray();
  }

  public int count() {
    return sorted.length;
  }

  /** The least value that this share of them does not exceed; 0 if there are none. */
  public long at(double share) {
    int rank = (int) Math.ceil(share * sorted.length);
    return sorted.length == 0 ? 0 : sorted[Math.max(1, Math.min(sorted.length, rank)) - 1];
  }
}
