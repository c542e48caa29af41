package org.enablegrid.transfer.internal.tuning;

import org.jspecify.annotations.Nullable;

/** Corrects the advice from what the streams achieve. */
public final class Controller {
  private final Conditions conditions;
  private final Decision decision;
  private @Nullable PathSample last;
  private long bytesPerSecond;

  public Controller(Conditions conditions) {
    this.conditions = conditions;
    String congestion = conditions.congestionControls().contains("bbr") ? "bbr" : "";
    this.decision =
        new Decision(
            conditions.firstStreams(), congestion, 0, Limit.UNKNOWN, "chosen for the round trip");
  }

  public Decision decision() {
    return decision;
  }

  public long bytesPerSecond() {
    return bytesPerSecond;
  }

  public long bottleneckBytesPerSecond() {
    return 0;
  }

  public void sample(PathSample now) {
    PathSample before = last;
    if (before == null || now.nowNanos() - before.nowNanos() > conditions.rttMicros() * 1000L) {
      last = now;
      if (before != null) {
        bytesPerSecond =
            (long)
                ((now.deliveredBytes() - before.deliveredBytes())
                    * 1e9
                    / (now.nowNanos() - before.nowNanos()));
      }
    }
  }
}
