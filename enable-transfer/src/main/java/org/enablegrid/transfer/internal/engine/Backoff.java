package org.enablegrid.transfer.internal.engine;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** When to try an unreachable site again. Only time without progress counts against it. Pure. */
public final class Backoff {
  public static final Duration DEFAULT_PATIENCE = Duration.ofMinutes(1);

  private static final long FIRST_DELAY_NANOS = 250_000_000L;
  private static final long LONGEST_DELAY_NANOS = 15_000_000_000L;
  private static final Duration FOREVER = Duration.ofDays(36_500);

  private final long patienceNanos;
  private boolean worthRetrying;
  private boolean hasAlternative;
  private boolean failing;
  private long failingSinceNanos;
  private long delayNanos;

  /** Unless asked to retry, a site that has never answered is taken to be a mistake. */
  public Backoff(Optional<Duration> retryFor) {
    Duration patience = retryFor.orElse(DEFAULT_PATIENCE);
    this.patienceNanos = (patience.compareTo(FOREVER) < 0 ? patience : FOREVER).toNanos();
    this.worthRetrying = retryFor.isPresent();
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
    failing = false;
  }

  /**
   * How long to wait after a failure; empty to give up.
   *
   * @param jitter from 0 to 1, so that the clients of a restarted server do not return together
   */
  OptionalLong nextDelayNanos(long nowNanos, double jitter) {
    if (!failing) {
      failing = true;
      failingSinceNanos = nowNanos;
      delayNanos = FIRST_DELAY_NANOS;
    } else {
      delayNanos = Math.min(LONGEST_DELAY_NANOS, 2 * delayNanos);
    }
    long leftNanos = patienceNanos - (nowNanos - failingSinceNanos);
    if (!(worthRetrying || hasAlternative) || leftNanos <= 0) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(Math.min(leftNanos, (long) (delayNanos * (0.75 + jitter / 2))));
  }
}
