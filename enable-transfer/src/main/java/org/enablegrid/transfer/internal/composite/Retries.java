package org.enablegrid.transfer.internal.composite;

import java.time.Duration;
import org.enablegrid.transfer.internal.engine.Backoff;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;

/** When to try a host again, and for how long. Pure. */
public final class Retries {

  private static final long FIRST_DELAY_NANOS = 250_000_000;
  private static final int MOST_DOUBLINGS = 5;

  private Retries() {}

  /** From 0.25 to 8 s. */
  public static long delayNanos(int earlierFailures) {
    return FIRST_DELAY_NANOS << Math.min(earlierFailures, MOST_DOUBLINGS);
  }

  /** Unless asked to retry, a site that has never answered is taken to be a mistake. */
  public static boolean isWorthIt(
      TransferException failure, TransferRequest options, boolean answered, long waitedNanos) {
    Duration patience =
        options.retryFor().orElse(answered ? Backoff.DEFAULT_PATIENCE : Duration.ZERO);
    return isOutage(failure) && Duration.ofNanos(waitedNanos).compareTo(patience) < 0;
  }

  public static boolean isOutage(TransferException failure) {
    return failure.code() == TransferException.Code.UNREACHABLE;
  }
}
