package org.enablegrid.transfer.internal.tuning;

/** What happened between two samples. Rates are in bytes a second, and shares from 0 to 1. */
record Interval(PathSample from, PathSample to) {
  /** A few packets lost in one burst say nothing about a rate of loss. */
  private static final long LEAST_TELLING_LOSS_BYTES = 6000;

  long nanos() {
    return to.nowNanos() - from.nowNanos();
  }

  double rate() {
    return (to.deliveredBytes() - from.deliveredBytes()) * 1e9 / nanos();
  }

  double sendRate() {
    return (to.sentBytes() - from.sentBytes()) * 1e9 / nanos();
  }

  double loss() {
    return share(
        to.retransmittedBytes() - from.retransmittedBytes(), to.sentBytes() - from.sentBytes());
  }

  boolean lostMoreThan(double share) {
    return loss() > share
        && to.retransmittedBytes() - from.retransmittedBytes() > LEAST_TELLING_LOSS_BYTES;
  }

  double windowLimited() {
    return share(
        to.windowLimitedMicros() - from.windowLimitedMicros(), to.busyMicros() - from.busyMicros());
  }

  double starved() {
    return share(to.starvedNanos() - from.starvedNanos(), nanos());
  }

  /** How long packets wait in queues, at the end. */
  int queueMicros() {
    return to.rttMicros() - to.minRttMicros();
  }

  /** Sending 2% faster than a link carries adds 2 ms to its queue in 100 ms, and gives 0.02. */
  double queueGrowth() {
    return (to.rttMicros() - from.rttMicros()) * 1e3 / nanos();
  }

  private static double share(long part, long whole) {
    return whole > 0 ? (double) part / whole : 0;
  }
}
