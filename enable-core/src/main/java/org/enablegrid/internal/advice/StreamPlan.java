package org.enablegrid.internal.advice;

import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.WindowPlan;
import org.jspecify.annotations.Nullable;

/**
 * The streams, buffers and congestion control that fill a path.
 *
 * @param forLoss whether loss, not the window, set the number of streams
 */
record StreamPlan(
    int streams,
    int sendBufferBytes,
    int receiveBufferBytes,
    @Nullable String congestion,
    boolean forLoss) {
  private static final int SEGMENT_BYTES = 1448;

  /** Past this, streams compete for the CPU and lower the total (the paper's Table 2). */
  private static final int MAX_STREAMS_PER_CORE = 8;

  /** BBR does not take random loss for congestion. */
  private static final String LOSS_TOLERANT = "bbr";

  /**
   * Covers the window, then adds streams for loss. At loss rate p, a loss-based sender holds about
   * 1.22 / sqrt(p) segments in flight (Mathis et al., 1997): at 0.1% that is 56 kB, so a window of
   * 500 kB takes 9 streams.
   */
  static StreamPlan cover(
      long windowBytes, double lossRate, KernelLimits sender, KernelLimits receiver) {
    WindowPlan plan = WindowPlan.cover(windowBytes, sender, receiver);
    int forLoss = 0;
    if (lossRate > 0 && !sender.defaultCongestion().startsWith(LOSS_TOLERANT)) {
      double needed = Math.ceil(windowBytes / (1.22 * SEGMENT_BYTES / Math.sqrt(lossRate)));
      int cores = Math.min(sender.cores(), receiver.cores());
      forLoss =
          (int) Math.min(needed, Math.min(WindowPlan.MAX_STREAMS, MAX_STREAMS_PER_CORE * cores));
    }
    if (forLoss <= plan.streams()) {
      return new StreamPlan(
          plan.streams(), plan.sendBufferBytes(), plan.receiveBufferBytes(), null, false);
    }
    WindowPlan each = WindowPlan.cover(windowBytes / forLoss, sender, receiver);
    String congestion = sender.allowedCongestion().contains(LOSS_TOLERANT) ? LOSS_TOLERANT : null;
    return new StreamPlan(
        forLoss, each.sendBufferBytes(), each.receiveBufferBytes(), congestion, true);
  }
}
