package org.enablegrid.transfer.internal.relay;

import java.util.ArrayDeque;
import org.enablegrid.transfer.model.Progress;

/**
 * Tells from one destination's progress, sampled each second, whether it is falling behind. Pure.
 */
public final class Pace {
  private static final int WINDOW_SECONDS = 4;

  /** A new connection on a long path needs this long to reach its rate. */
  private static final int RAMP_SECONDS = 3;

  /** Long enough for a connection to recover from losses, or a disk to flush. */
  private static final int STALL_SECONDS = 6;

  private final ArrayDeque<Long> movedBytes = new ArrayDeque<>();
  private long doneBytes;
  private long bestBytesPerSecond;
  private int movingSeconds;
  private int stalledSeconds;

  /** Takes its totals, and how many bytes its feeder has. */
  public void sample(Progress progress, long availableBytes) {
    boolean waiting = progress.bytesDone() == doneBytes && availableBytes > doneBytes;
    stalledSeconds = waiting ? stalledSeconds + 1 : 0;
    movingSeconds += progress.bytesMoved() > 0 ? 1 : 0;
    doneBytes = progress.bytesDone();
    movedBytes.add(progress.bytesMoved());
    if (movedBytes.size() > WINDOW_SECONDS + 1) {
      movedBytes.remove();
    }
    bestBytesPerSecond = Math.max(bestBytesPerSecond, bytesPerSecond());
  }

  /** What held it back so far may have been a site above it, so it is judged anew. */
  public void rerouted() {
    movingSeconds = 0;
    stalledSeconds = 0;
  }

  public long doneBytes() {
    return doneBytes;
  }

  public boolean isStalled() {
    return stalledSeconds >= STALL_SECONDS;
  }

  public boolean isUnderWay() {
    return movingSeconds >= RAMP_SECONDS;
  }

  public boolean lagsBehind(Pace feeder) {
    return lagsBehind(feeder.bestBytesPerSecond, feeder.doneBytes);
  }

  /** Whether it moves less than half of a rate that it could have, with plenty left to fetch. */
  public boolean lagsBehind(long possibleBytesPerSecond, long availableBytes) {
    return movingSeconds >= RAMP_SECONDS + WINDOW_SECONDS - 1
        && 2 * bytesPerSecond() < possibleBytesPerSecond
        && availableBytes - doneBytes > 2 * possibleBytesPerSecond;
  }

  private long bytesPerSecond() {
    return (movedBytes.getLast() - movedBytes.getFirst()) / WINDOW_SECONDS;
  }
}
