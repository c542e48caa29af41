package org.enablegrid.transfer.internal.tuning;

/**
 * Caps the streams' total rate just under what the link carries. Several BBR flows each believe in
 * more than their share, and together overflow any queue shorter than the round trip: sixteen of
 * them on 1 Gbit/s, 150 ms and a 50 ms queue send a quarter of their bytes twice. CUBIC flows
 * overflow it too, and then take seconds to recover. The cap only ever holds the kernel's
 * congestion control back.
 *
 * <p>It ramps without a cap until the link pushes back, by loss or a growing queue. What is
 * delivered at that moment is the link's rate. From there it raises the cap in doubling steps, and
 * returns to the delivered rate at each push. Loss that goes on under the cap is not ours, and is
 * learnt as the path's own.
 *
 * <p>Transfers that share a link each take their own share for its rate. So that those shares
 * converge, each rise adds a segment, and one that holds more than others in its {@link Crowd}
 * yields.
 *
 * <p>Rates and the cap are in bytes a second, and a cap of 0 is none.
 */
final class Pacer {
  private static final double RAMP_LOSS = 0.05;
  private static final int RAMP_QUEUE_MICROS = 5000;
  private static final double RAMP_GROWTH = 1.1;
  private static final int RAMP_FLAT_EPOCHS = 3;

  /** Room above a remembered rate. Reaching it shows that the memory is wrong. */
  private static final double KNOWN_HEADROOM = 1.1;

  private static final double SMALLEST_STEP = 0.005;
  private static final double FIRST_STEP = 0.02;
  private static final double DOUBTING_STEP = 0.25;
  private static final double PUSH_LOSS = 0.01;
  private static final double HEAVY_LOSS = 0.15;
  private static final double LIGHT_RETREAT = 0.98;
  private static final double PUSH_QUEUE_GROWTH = 0.015;
  private static final int LONG_QUEUE_MICROS = 10_000;
  private static final double UNDER_LINK = 0.995;
  private static final double DRAINING = 0.97;

  /** BBR's own probe is a quarter above its rate, and must show through the cap. */
  private static final double BBR_HEADROOM = 1.25;

  /** Every loss costs a loss-based stream seconds, so the cap stays close above them. */
  private static final double LOSS_BASED_HEADROOM = 0.05;

  private static final int SEGMENT_BYTES = 1448;

  private static final double OVER_FAIR_SHARE = 1.25;
  private static final double YIELDING = 0.9;

  private static final double NEAR_LINK = 0.85;
  private static final double FASTER_LINK = 1.15;

  /** The effect of a new cap reaches the samples a round trip later, and its losses after two. */
  private static final int SETTLING_EPOCHS = 2;

  /** Every ten seconds BBR all but stops for 200 ms, to see the path without a queue. */
  private static final long BEFORE_RTT_PROBE_NANOS = 8_000_000_000L;

  private final boolean bbr;
  private final Crowd crowd;

  /**
   * The kernel does not pace a stream's first flight, so its loss says nothing of the link's rate.
   */
  private final long firstFlightsBytes;

  private double cap;
  private long sinceFreshNanos;
  private double linkRate;
  private double rampBest;

  private int flatEpochs;
  private int queuedGlances;
  private double step;

  /** The share of bytes that the path loses whatever we do. */
  private double pathLoss;

  private int settling;
  private boolean doubted;
  private int epochsSincePush = Integer.MAX_VALUE / 2;
  private int fresh;
  private boolean ramping = true;

  /** Whether the link itself has shown its rate, and not just the streams theirs. */
  private boolean proven;

  /**
   * @param bbr whether the streams probe for more by themselves, in brief bursts
   */
  Pacer(long knownBytesPerSecond, int firstStreams, boolean bbr, Crowd crowd) {
    this.bbr = bbr;
    this.crowd = crowd;
    this.firstFlightsBytes = (long) firstStreams * FirstStreams.FIRST_FLIGHT_BYTES;
    this.cap = knownBytesPerSecond * KNOWN_HEADROOM;
  }

  long capBytesPerSecond() {
    return (long) cap;
  }

  int fresh() {
    return fresh;
  }

  boolean isRamping() {
    return ramping;
  }

  boolean wasJustPushed() {
    return epochsSincePush <= History.MEMORY_EPOCHS;
  }

  /** Whether the streams send all that the cap allows, and so do not show what else limits them. */
  boolean isHolding(double rate) {
    return cap > 0 && rate > DRAINING * cap;
  }

  boolean isNearLink(double rate) {
    return proven && rate > NEAR_LINK * linkRate;
  }

  /** New streams may find more room, unless the link has shown that there is none. */
  void streamsAdded(double bestRate) {
    if (!proven) {
      ramp(bestRate);
    }
  }

  /** Looks at a part of a round trip, as a ramp doubles its excess with each whole one. */
  void glance(Interval moment) {
    if (!ramping) {
      return;
    }

    boolean queued =
        moment.queueMicros() > Math.max(RAMP_QUEUE_MICROS, moment.to().minRttMicros() / 8);
    // A busy processor delays acknowledgements too, but not twice running while more is sent than
    // arrives.
    queuedGlances = queued && moment.sendRate() > moment.rate() ? queuedGlances + 1 : 0;
    boolean lost = isLossTelling(moment) && moment.lostMoreThan(RAMP_LOSS + 2 * pathLoss);
    if ((queuedGlances >= 2 || lost) && moment.rate() > 0) {
      queuedGlances = 0;
      epochsSincePush = 0;
      proven = true;
      endRamp(Math.max(moment.rate(), Math.max(rampBest, linkRate)));
    } else if (isHolding(moment.rate()) && moment.queueMicros() < RAMP_QUEUE_MICROS) {
      cap = 0;
    }
  }

  /**
   * @param bestRate the best of the last few epochs
   */
  void epoch(Interval epoch, double bestRate) {
    epochsSincePush++;
    sinceFreshNanos += epoch.nanos();
    if (!ramping && sinceFreshNanos > BEFORE_RTT_PROBE_NANOS && !hasLongQueue(epoch)) {
      restart(); // There is no queue to drain, and a fresh start puts that pause off.
    }
    if (crowdsOthersOut(epoch)) {
      ramping = false;
      pathLoss /= 2;
      pushBack(epoch, YIELDING * (cap > 0 ? Math.min(cap, bestRate) : bestRate));
    } else if (ramping) {
      flatEpochs = epoch.rate() > rampBest * RAMP_GROWTH ? 0 : flatEpochs + 1;
      rampBest = Math.max(rampBest, epoch.rate());
      if (flatEpochs >= RAMP_FLAT_EPOCHS && bestRate > 0) {
        endRamp(bestRate);
      }
    } else if (settling > 0) {
      settling--;
      // A link that was really full leaves a queue or losses behind.
      doubted &= epoch.loss() == 0 && (settling > 0 || epoch.queueMicros() < RAMP_QUEUE_MICROS);
      step = doubted ? DOUBTING_STEP : Math.min(step, FIRST_STEP);
    } else if (epoch.lostMoreThan(PUSH_LOSS + 1.5 * pathLoss)) {
      lost(epoch, bestRate);
    } else if (isQueueing(epoch)) {
      // A busy receiver delays acknowledgements too, so delay alone never lowers the estimate.
      pushBack(epoch, Math.max(linkRate, bestRate));
    } else {
      pathLoss += (epoch.loss() - pathLoss) / 8;
      probe(epoch, bestRate);
    }
  }

  private boolean crowdsOthersOut(Interval epoch) {
    if (epoch.loss() <= PUSH_LOSS || !isLossTelling(epoch)) {
      return false;
    }
    double fairRate = crowd.lost(this, epoch.to().nowNanos(), epoch.rate());
    return fairRate > 0 && epoch.rate() > OVER_FAIR_SHARE * fairRate;
  }

  private boolean isLossTelling(Interval interval) {
    return interval.to().retransmittedBytes() > firstFlightsBytes;
  }

  private static boolean isQueueing(Interval epoch) {
    return epoch.queueGrowth() > PUSH_QUEUE_GROWTH && epoch.queueMicros() > RAMP_QUEUE_MICROS;
  }

  private void endRamp(double rate) {
    ramping = false;
    linkRate = rate;
    // A rate that merely stopped rising may be a busy processor's, which is soon free again.
    cap = proven || !bbr ? rate : Math.max(cap, rate * BBR_HEADROOM);
    step = FIRST_STEP;
    doubted = proven;
    settling = SETTLING_EPOCHS;
    // Each stream's share of the cap is equal, and what each has won so far is not.
    restart();
  }

  private void lost(Interval epoch, double bestRate) {
    if (epochsSincePush <= SETTLING_EPOCHS + 1) {
      pathLoss += (Math.min(epoch.loss(), HEAVY_LOSS) - pathLoss) / 3;
    }
    // Light loss also comes from bursts, at any rate, and must not talk the estimate down for ever.
    pushBack(
        epoch, epoch.loss() > HEAVY_LOSS ? bestRate : Math.max(bestRate, linkRate * LIGHT_RETREAT));
  }

  private static boolean hasLongQueue(Interval epoch) {
    return epoch.queueMicros() > LONG_QUEUE_MICROS;
  }

  private static double oneMoreSegment(Interval epoch) {
    return SEGMENT_BYTES * 1e9 / epoch.nanos();
  }

  private void pushBack(Interval epoch, double rate) {
    epochsSincePush = 0;
    proven = true;
    linkRate = rate;
    double under =
        hasLongQueue(epoch) ? rate * DRAINING + oneMoreSegment(epoch) : rate * UNDER_LINK;
    cap = under * (1 + pathLoss / 2);
    step = SMALLEST_STEP;
    doubted = false;
    settling = SETTLING_EPOCHS - 1;
  }

  private void probe(Interval epoch, double bestRate) {
    if (epoch.rate() > linkRate * FASTER_LINK && bestRate > linkRate * (1 + FASTER_LINK) / 2) {
      ramp(bestRate);
      return;
    }
    cap =
        Math.max(
            cap,
            Math.min(
                cap * (1 + step) + oneMoreSegment(epoch),
                bestRate * (bbr ? BBR_HEADROOM : 1 + Math.min(step, LOSS_BASED_HEADROOM))));
    if (!hasLongQueue(epoch)) {
      step = Math.min(1, 2 * step);
    }
  }

  private void restart() {
    fresh++;
    sinceFreshNanos = 0;
  }

  /** Lifts the cap to find the link's rate anew. */
  private void ramp(double bestRate) {
    if (!ramping) {
      proven = false;
      ramping = true;
      cap = 0;
      rampBest = bestRate;

      flatEpochs = 0;
      restart();
    }
  }
}
