package org.enablegrid.transfer.internal.tuning;

import java.util.Arrays;

/** Divides a rate among streams so that none of it is left with a stream that cannot use it. */
public final class FairShare {
  private FairShare() {}

  /**
   * The cap for each stream at which they send {@code total} together. Of 100, streams able to send
   * 10, 80 and 90 get 45 each: the first leaves 35 of it to the others.
   *
   * @param able what each could send without a cap
   */
  public static long of(long total, long[] able) {
    long[] rising = able.clone();
    Arrays.sort(rising);
    long rest = total;
    for (int i = 0; i < rising.length - 1; i++) {
      long share = rest / (rising.length - i);
      if (rising[i] >= share) {
        return share;
      }
      rest -= rising[i];
    }
    return rest;
  }
}
