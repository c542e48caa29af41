package org.enablegrid.transfer.internal.tuning;

import org.enablegrid.internal.net.WindowPlan;

/**
 * Finds the fewest streams that fill the path. It changes their number, waits for the effect, and
 * judges the change by the rate: growth that gains nothing is undone and not repeated for a while,
 * and a cut that loses is undone.
 */
final class StreamCount {
  /** A new stream connects in three round trips, and needs about as many again to count. */
  private static final int GROWTH_EPOCHS = 6;

  private static final int CUT_EPOCHS = 3;
  private static final double WORTHWHILE_GAIN = 1.05;
  private static final double BEARABLE_LOSS = 0.9;
  private static final long FIRST_HOLD_NANOS = 2_000_000_000L;
  private static final long LONGEST_HOLD_NANOS = 60_000_000_000L;

  private final boolean cutsAreTrials;
  private int streams;
  private int before;
  private double rateBefore;
  private int epochsToWait;
  private int floor = 1;
  private long floorUntilNanos;
  private long holdNanos;
  private long holdUntilNanos;

  /**
   * @param cutsAreTrials whether a cut is undone if the rate falls, for want of better evidence
   */
  StreamCount(int first, boolean cutsAreTrials) {
    this.cutsAreTrials = cutsAreTrials;
    this.streams = first;
    this.before = first;
  }

  int streams() {
    return streams;
  }

  /** Whether more streams have lately been tried, in vain. */
  boolean isGrowthFutile() {
    return holdNanos > 0;
  }

  /**
   * Counts an epoch, and returns whether the last change has been judged, so that another may come.
   *
   * @param rate the best since the change
   * @param rateIsOurs false while a disk sets the rate, which then says nothing of the streams
   */
  boolean settle(PathSample now, double rate, boolean rateIsOurs) {
    if (streams > now.allowedStreams()) {
      streams = now.allowedStreams();
      before = streams;
      epochsToWait = 0;
    }
    if (epochsToWait > 0) {
      // The wait begins when the retired streams have finished.
      if (now.streams() <= streams && --epochsToWait == 0 && rateIsOurs) {
        judge(now.nowNanos(), rate);
      }
      return false;
    }
    if (now.nowNanos() - floorUntilNanos > 0) {
      floor = 1;
    }
    return true;
  }

  private void judge(long nowNanos, double rate) {
    if (streams > before) {
      boolean gained = rate > rateBefore * WORTHWHILE_GAIN;
      holdNanos =
          gained ? 0 : Math.min(LONGEST_HOLD_NANOS, Math.max(FIRST_HOLD_NANOS, 2 * holdNanos));
      holdUntilNanos = nowNanos + holdNanos;
      if (gained) {
        keepAtLeast(streams, nowNanos);
      } else {
        streams = before;
      }
    } else if (cutsAreTrials && streams < before && rate < rateBefore * BEARABLE_LOSS) {
      keepAtLeast(before, nowNanos);
      streams = before;
      epochsToWait = GROWTH_EPOCHS;
    }
  }

  private void keepAtLeast(int count, long nowNanos) {
    floor = count;
    floorUntilNanos = nowNanos + LONGEST_HOLD_NANOS;
  }

  /** A caller's own number holds, but for the share that is left while others compete. */
  void fix(int asked, int allowed) {
    streams = allowed < WindowPlan.MAX_STREAMS ? Math.min(asked, allowed) : asked;
  }

  /** Doubles the streams, if that may help. Returns whether it did. */
  boolean grow(PathSample now, double rate) {
    boolean held = holdNanos > 0 && now.nowNanos() - holdUntilNanos < 0;
    return !held && change(Math.min(now.allowedStreams(), 2 * streams), rate, GROWTH_EPOCHS);
  }

  /**
   * Moves toward {@code needed}, by at most half, which the other streams can take over at once.
   */
  void shrinkToward(int needed, double rate) {
    int fewer = Math.max(Math.max(needed, floor), (streams + 1) / 2);
    if (fewer < streams) {
      change(fewer, rate, cutsAreTrials ? CUT_EPOCHS : 1);
    }
  }

  private boolean change(int count, double rate, int epochs) {
    if (count == streams) {
      return false;
    }
    before = streams;
    rateBefore = rate;
    streams = count;
    epochsToWait = epochs;
    return true;
  }
}
