package org.enablegrid.internal.advice;

import org.enablegrid.internal.history.Estimate;
import org.enablegrid.model.Outlook;

/** The paper's QoS advice: will a rate be met by best effort? */
final class RateOutlook {
  /** What headers leave of a link: 1448 bytes in 1500. */
  private static final double PAYLOAD_SHARE = 0.965;

  /** Without a transfer to go by, other traffic is taken to leave this much of a link. */
  private static final double UNCONTENDED_SHARE = 0.5;

  private static final double HARMFUL_LOSS_RATE = 0.01;

  private RateOutlook() {}

  static Outlook of(long wantedBitsPerSecond, Estimate path) {
    double wanted = (double) wantedBitsPerSecond;
    if (path.throughput().value() >= wanted) {
      return Outlook.LIKELY;
    }
    if (!path.bottleneck().isKnown()) {
      return Outlook.UNKNOWN;
    }
    if (wanted > PAYLOAD_SHARE * path.bottleneck().value()) {
      return Outlook.IMPOSSIBLE;
    }
    boolean troubled = path.throughput().isKnown() || path.lossRate().value() >= HARMFUL_LOSS_RATE;
    return !troubled && wanted <= UNCONTENDED_SHARE * path.bottleneck().value()
        ? Outlook.LIKELY
        : Outlook.NEEDS_RESERVATION;
  }
}
