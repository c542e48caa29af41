package org.enablegrid.transfer.internal.tuning;

import org.jspecify.annotations.Nullable;

/** Names what limited an epoch. The tests run from the most direct evidence to the least. */
record LimitFinder(Conditions conditions, History history, @Nullable Pacer pacer) {
  private static final double SOMETIMES = 0.1;
  private static final double OFTEN = 0.25;
  private static final double MOSTLY = 0.5;
  private static final double NEARLY = 0.9;
  private static final int STANDING_QUEUE_MICROS = 3000;

  Limit of(Interval epoch, boolean receiverPaused) {
    PathSample now = epoch.to();
    boolean queued = epoch.queueMicros() > Math.max(STANDING_QUEUE_MICROS, now.minRttMicros() / 20);
    boolean windowsAreFull =
        now.inFlightBytes() > MOSTLY * now.streams() * conditions.streamWindowBytes();
    if (history.windowLimited() > SOMETIMES && windowsAreFull && !queued && !receiverPaused) {
      return Limit.WINDOW;
    }
    if (pacer != null && pacer.wasJustPushed() && pacer.isNearLink(history.latestRate())) {
      return Limit.LINK;
    }
    boolean busy = now.hostBusy() > NEARLY;
    if (receiverPaused) {
      return Limit.SINK;
    }
    if (history.isRising() || (pacer != null && pacer.isRamping())) {
      return Limit.UNKNOWN;
    }
    if (epoch.starved() > MOSTLY) {
      return isHeldToRate() ? Limit.RATE_LIMIT : busy ? Limit.CPU : Limit.SOURCE;
    }
    // A window that is far from full, and still the limit, has been closed by a slow reader.
    if ((history.windowLimited() > OFTEN && !queued) || (busy && conditions.isLocal())) {
      return Limit.CPU;
    }
    if (queued || (pacer != null && pacer.isNearLink(history.recentRate()))) {
      return Limit.LINK;
    }
    if (!conditions.hasTcpInfo()) {
      return Limit.WINDOW;
    }
    if (busy) {
      return Limit.CPU;
    }
    if (conditions.usesBbr()) {
      // BBR probes until the link stops it, unless our cap does first.
      return pacer != null && pacer.isHolding(history.latestRate()) ? Limit.UNKNOWN : Limit.LINK;
    }
    // Nothing else shows, so the streams hold themselves back.
    return now.retransmittedBytes() > 0 ? Limit.LOSS : Limit.UNKNOWN;
  }

  private boolean isHeldToRate() {
    long limit = conditions.limitBytesPerSecond();
    return limit > 0 && history.recentRate() > NEARLY * limit;
  }
}
