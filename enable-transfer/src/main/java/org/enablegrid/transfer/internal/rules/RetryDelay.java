package org.enablegrid.transfer.internal.rules;

/** How long what has failed waits for its next try. */
public final class RetryDelay {
  /** A file that has failed this often is called stuck, although it is still tried. */
  public static final int STUCK_FAILURES = 5;

  private static final long FIRST_MILLIS = 10_000;
  private static final long LONGEST_MILLIS = 3_600_000;

  private RetryDelay() {}

  /** 10 s after the first failure, 20 s after the second, and an hour from the tenth on. */
  public static long millisAfter(int failures) {
    return Math.min(LONGEST_MILLIS, FIRST_MILLIS << Math.min(failures - 1, 20));
  }
}
