package org.enablegrid.transfer.internal.tuning;

import org.jspecify.annotations.Nullable;

/**
 * Corrects the advice from what the streams achieve. Once an epoch, which is a round trip or more,
 * it names the limit, and gives the streams and their pacing what that limit calls for.
 */
public final class Controller {
  /** Any cap turns the kernel's pacing on, which spares short queues the bursts of a window. */
  private static final long PACE_WITHOUT_CAP = 1L << 40;

  private static final long SHORTEST_EPOCH_NANOS = 100_000_000;
  private static final long SHORTEST_GLANCE_NANOS = 45_000_000;

  /** The receiver's reports are coarser than TCP_INFO. */
  private static final long SHORTEST_BLIND_EPOCH_NANOS = 400_000_000;

  /** Queueing lengthens the round trip. */
  private static final double WINDOW_HEADROOM = 1.25;

  /** Where two streams cannot do, more cost little, and a loss then stalls less of the path. */
  private static final double WIDE_WINDOW_HEADROOM = 2;

  /** After a loss, a window must also hold the round trips that it takes to repair. */
  private static final double LOSSY_WINDOW_HEADROOM = 3;

  /** A rate that still rises may have far to go, and a stream is slower to open than to close. */
  private static final double UNSTEADY_HEADROOM = 8;

  /** About what one core encrypts and sends, so that a fast path keeps several at work. */
  private static final double BYTES_PER_SECOND_PER_CORE = 250e6;

  private final Conditions conditions;
  private final History history = new History();
  private final @Nullable Pacer pacer;
  private final LimitFinder limitFinder;
  private final StreamCount count;
  private @Nullable PathSample epochStart;
  private @Nullable PathSample glanceStart;
  private @Nullable PathSample lastOnDemand;
  private long pausedAtNanos;
  private boolean receiverPaused;
  private double sendRate;
  private Limit lastSeen = Limit.UNKNOWN;
  private int timesSeen;
  private Limit limit = Limit.UNKNOWN;
  private double bottleneckBytesPerSecond;

  public Controller(Conditions conditions, Crowd crowd) {
    this.conditions = conditions;
    this.pacer =
        conditions.hasTcpInfo() && !conditions.isLocal()
            ? new Pacer(
                conditions.knownBytesPerSecond(),
                conditions.firstStreams(),
                conditions.usesBbr(),
                crowd)
            : null;
    this.limitFinder = new LimitFinder(conditions, history, pacer);
    this.count = new StreamCount(conditions.firstStreams(), !conditions.hasTcpInfo());
  }

  public Decision decision() {
    long cap =
        pacer == null
            ? 0
            : pacer.capBytesPerSecond() > 0 ? pacer.capBytesPerSecond() : PACE_WITHOUT_CAP;
    int fresh = pacer != null && conditions.usesBbr() ? pacer.fresh() : 0;
    return new Decision(
        count.streams(), conditions.congestionControl(), cap, fresh, limit, reason());
  }

  private String reason() {
    if (limit != Limit.UNKNOWN) {
      return limit.clause();
    }
    String start =
        conditions.fixedStreams() > 0
            ? count.streams() < conditions.fixedStreams() ? "as many as others leave" : "as asked"
            : conditions.knownBytesPerSecond() > 0
                ? "as advised for this path"
                : "a first choice for this round trip";
    return start + ", and " + limit.clause();
  }

  /** About how fast the streams take data just now. */
  public long bytesPerSecond() {
    return (long) Math.max(sendRate, history.recentRate());
  }

  /** The rate at which the link was last seen to be full; 0 if it never was. */
  public long bottleneckBytesPerSecond() {
    return (long) bottleneckBytesPerSecond;
  }

  /**
   * As {@link #sample}, for a reader that asks in bursts. Its pauses would pass for a slow disk,
   * and leave the next burst one stream under a low cap. So only unbroken sending is judged, from a
   * round trip after it begins, when its first bytes have been delivered.
   */
  public void sampleOnDemand(PathSample now) {
    boolean paused = lastOnDemand == null || new Interval(lastOnDemand, now).starved() > 0.5;
    lastOnDemand = now;
    // Under a rate limit the pauses are our own.
    if (paused && conditions.limitBytesPerSecond() == 0) {
      pausedAtNanos = now.nowNanos();
      epochStart = null;
    } else if (conditions.limitBytesPerSecond() > 0
        || now.nowNanos() - pausedAtNanos >= 1000L * conditions.rttMicros()) {
      sample(now);
    }
  }

  /** Takes a sample, some tens of milliseconds after the last. */
  public void sample(PathSample now) {
    receiverPaused |= now.receiverPaused();
    if (epochStart == null || glanceStart == null || now.deliveredBytes() == 0) {
      epochStart = now;
      glanceStart = now;
      return;
    }
    long rttNanos = 1000L * (conditions.hasTcpInfo() ? now.rttMicros() : conditions.rttMicros());
    Interval glance = new Interval(glanceStart, now);
    if (glance.nanos() >= Math.max(SHORTEST_GLANCE_NANOS, rttNanos / 4)) {
      glanceStart = now;
      sendRate = glance.sendRate();
      if (pacer != null) {
        pacer.glance(glance);
      }
    }
    Interval epoch = new Interval(epochStart, now);
    long shortestNanos =
        conditions.hasTcpInfo() ? SHORTEST_EPOCH_NANOS : SHORTEST_BLIND_EPOCH_NANOS;
    if (epoch.nanos() >= Math.max(rttNanos, shortestNanos)) {
      epochStart = now;
      epoch(epoch);
      receiverPaused = false;
    }
  }

  private void epoch(Interval epoch) {
    history.add(epoch);
    if (pacer != null) {
      pacer.epoch(epoch, history.recentRate());
    }
    Limit seen = limitFinder.of(epoch, receiverPaused);
    timesSeen = seen == lastSeen ? timesSeen + 1 : 1;
    lastSeen = seen;
    boolean confirmed = timesSeen >= 2 && seen != Limit.UNKNOWN;
    if (confirmed) {
      conclude(seen, epoch);
    }
    boolean rateIsOurs = seen != Limit.SOURCE && seen != Limit.SINK && seen != Limit.RATE_LIMIT;
    if (conditions.fixedStreams() > 0) {
      count.fix(conditions.fixedStreams(), epoch.to().allowedStreams());
    } else if (count.settle(epoch.to(), history.latestRate(), rateIsOurs) && confirmed) {
      resize(seen, epoch.to());
    }
  }

  private void conclude(Limit seen, Interval epoch) {
    // The last epochs of every transfer starve, which must not become its verdict.
    boolean mayBeTheEnd =
        epoch.starved() > 0.5 && limit != Limit.UNKNOWN && timesSeen <= History.MEMORY_EPOCHS;
    if (mayBeTheEnd || epoch.rate() == 0) {
      return;
    }
    boolean moreGainedNothing = count.isGrowthFutile() && !conditions.hasTcpInfo();
    limit = seen == Limit.WINDOW && moreGainedNothing ? Limit.LINK : seen;
    if (limit == Limit.LINK) {
      bottleneckBytesPerSecond = history.recentRate();
    }
  }

  private void resize(Limit seen, PathSample now) {
    boolean wantsMore = seen == Limit.WINDOW || seen == Limit.LOSS;
    if (wantsMore && count.grow(now, history.recentRate())) {
      if (pacer != null) {
        pacer.streamsAdded(history.recentRate());
      }
    } else if (!wantsMore || limit == Limit.LINK) {
      // A stream that is repairing a loss cannot double its rate at once.
      int gently = history.isLossy() ? count.streams() * 3 / 4 : 1;
      count.shrinkToward(Math.max(needed(now), gently), history.latestRate());
    }
  }

  /** 1 Gbit/s x 80 ms is 10 MB, which takes 5 streams of 4.2 MB with headroom, or 8 under loss. */
  private int needed(PathSample now) {
    double rate = history.peakRate() * (history.isSteady() ? 1 : UNSTEADY_HEADROOM);
    double windowBytes =
        rate * (now.minRttMicros() > 0 ? now.minRttMicros() : conditions.rttMicros()) / 1e6;
    double windows = windowBytes / conditions.streamWindowBytes();
    double headroom =
        history.isLossy()
            ? LOSSY_WINDOW_HEADROOM
            : windows * WINDOW_HEADROOM > 2 ? WIDE_WINDOW_HEADROOM : WINDOW_HEADROOM;
    // A loss-based stream takes seconds to widen its window, so only spare windows can go.
    double byCongestion =
        conditions.hasTcpInfo() && !conditions.usesBbr()
            ? now.streams()
                * WINDOW_HEADROOM
                * windowBytes
                / Math.max(1, now.congestionWindowBytes())
            : 0;
    double byCores = Math.min(conditions.cores(), rate / BYTES_PER_SECOND_PER_CORE);
    return (int)
        Math.ceil(Math.max(1, Math.max(windows * headroom, Math.max(byCongestion, byCores))));
  }
}
