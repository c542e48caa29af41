package org.enablegrid.transfer.internal.engine;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;

/** When to try an unreachable site again. Only time without progress counts against it. Pure. */
public final class Backoff {
  private static final Duration DEFAULT_PATIENCE = Duration.ofMinutes(1);

  private static final long FIRST_DELAY_NANOS = 250_000_000L;
  private static final int MOST_DOUBLINGS = 5;
  private static final Duration FOREVER = Duration.ofDays(36_500);

  private final long patienceNanos;
  private boolean worthRetrying;
  private boolean hasAlternative;

  private long failingSinceNanos;
  private int failures;

  /** Unless asked to retry, a site that has never answered is taken to be a mistake. */
  public Backoff(Optional<Duration> retryFor) {
    Duration patience = retryFor.orElse(DEFAULT_PATIENCE);
    this.patienceNanos = (patience.compareTo(FOREVER) < 0 ? patience : FOREVER).toNanos();
    this.worthRetrying = retryFor.isPresent();
  }

  /** From 0.25 to 8 s. */
  public static long delayNanos(int earlierFailures) {
    return FIRST_DELAY_NANOS << Math.min(earlierFailures, MOST_DOUBLINGS);
  }

  /** Whether to try again, for a caller that keeps its own count and clock. */
  public static boolean isWorthIt(
      TransferException failure, TransferRequest options, boolean answered, long waitedNanos) {
    Duration patience = options.retryFor().orElse(answered ? DEFAULT_PATIENCE : Duration.ZERO);
    return isOutage(failure) && Duration.ofNanos(waitedNanos).compareTo(patience) < 0;
  }

  public static boolean isOutage(TransferException failure) {
    return failure.code() == TransferException.Code.UNREACHABLE;
  }

  public void answered() {
    worthRetrying = true;
  }

  /** A site with a host that has not been tried is no mistake yet. */
  void setAlternative(boolean exists) {
    hasAlternative = exists;
  }

  public void progressed() {
    worthRetrying = true;
    failures = 0;
  }

  /**
   * How long to wait after a failure; empty to give up.
   *
   * @param jitter from 0 to 1, so that the clients of a restarted server do not return together
   */
  OptionalLong nextDelayNanos(long nowNanos, double jitter) {
    if (failures == 0) {
      failingSinceNanos = nowNanos;
    }
    long delayNanos = delayNanos(failures++);
    long leftNanos = patienceNanos - (nowNanos - failingSinceNanos);
    if (!(worthRetrying || hasAlternative) || leftNanos <= 0) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(Math.min(leftNanos, (long) (delayNanos * (0.75 + jitter / 2))));
  }
}
