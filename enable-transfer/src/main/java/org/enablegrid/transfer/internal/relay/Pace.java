package org.enablegrid.transfer.internal.relay;

import java.util.ArrayDeque;
import org.enablegrid.transfer.model.Progress;

/**
 * Tells from one destination's progress, sampled each second, whether it is falling behind. Pure.
 */
public final class Pace {
  private static final int WINDOW_SECONDS = 4;

  /** Long enough for a connection to recover from losses, or a disk to flush. */
  private static final int STALL_SECONDS = 6;

  private final ArrayDeque<Long> movedBytes = new ArrayDeque<>();
  private long doneBytes;
  private long bestGainBytes;
  private int stalledSeconds;

  /**
   * @param availableBytes how many its feeder has
   */
  public void sample(Progress progress, long availableBytes) {
    boolean waiting = progress.bytesDone() == doneBytes && availableBytes > doneBytes;
    stalledSeconds = waiting ? stalledSeconds + 1 : 0;
    doneBytes = progress.bytesDone();
    movedBytes.add(progress.bytesMoved());
    if (movedBytes.size() > WINDOW_SECONDS + 1) {
      movedBytes.remove();
    }
    bestGainBytes = Math.max(bestGainBytes, gainBytes());
  }

  public long doneBytes() {
    return doneBytes;
  }

  public boolean isStalled() {
    return stalledSeconds >= STALL_SECONDS;
  }

  /**
   * Whether it moves less than half of what its feeder has shown it can, with plenty left to fetch.
   */
  public boolean lagsBehind(Pace feeder) {
    boolean underWay = movedBytes.size() > WINDOW_SECONDS && movedBytes.element() > 0;
    return underWay
        && 2 * gainBytes() < feeder.bestGainBytes
        && 2 * (feeder.doneBytes - doneBytes) > feeder.bestGainBytes;
  }

  private long gainBytes() {
    return movedBytes.getLast() - movedBytes.getFirst();
  }
}
