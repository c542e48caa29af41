package org.enablegrid.transfer.internal.tuning;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Corrects the advice from what the streams achieve. Once an epoch, which is a round trip or more,
 * it names the limit, and gives the streams and their pacing what that limit calls for.
 */
public final class Controller {
  /** Below this, loss costs next to nothing, and BBR's timers only cost processor time. */
  static final int LOCAL_RTT_MICROS = 2000;

  private static final String BBR = "bbr";

  /** Any cap turns the kernel's pacing on, which spares short queues the bursts of a window. */
  private static final long PACE_WITHOUT_CAP = 1L << 40;

  private static final long SHORTEST_EPOCH_NANOS = 100_000_000;
  private static final long SHORTEST_GLANCE_NANOS = 45_000_000;

  /** The receiver's reports are coarser than TCP_INFO. */
  private static final long SHORTEST_BLIND_EPOCH_NANOS = 400_000_000;

  private static final double SOMETIMES = 0.1;
private static final double OFTEN = 0.25;
  private static final double SATURATED = 0.9;
  private static final int STANDING_QUEUE_MICROS = 3000;
  private static final int LINK_MEMORY_EPOCHS = 6;

  /** Queueing lengthens the round trip. After a loss, a window must also hold the next two. */
  private static final double WINDOW_HEADROOM = 1.25;

  private static final double LOSSY_WINDOW_HEADROOM = 3;

  /** A rate that still rises may have far to go, and a stream is slower to open than to close. */
  private static final double UNSTEADY_HEADROOM = 8;

  /** About what one core encrypts and sends, so that a fast path keeps several at work. */
  private static final double BYTES_PER_SECOND_PER_CORE = 250e6;

  private final Conditions conditions;
  private final String congestion;
  private final StreamCount count;
  private final @Nullable Pacer pacer;
  private final RecentRates recent = new RecentRates(LINK_MEMORY_EPOCHS);
  private final RecentRates latest = new RecentRates(3);
  private final RecentRates longer = new RecentRates(30);
  private @Nullable PathSample epochStart;
  private @Nullable PathSample glanceStart;
  private boolean receiverPaused;
  private double sendRate;
  private double lastRate;
private double windowLimited;
  private Limit lastSeen = Limit.UNKNOWN;
  private Limit limit = Limit.UNKNOWN;
  private double steadyRate;
  private int steadyEpochs;

  /** A bit for each epoch that lost anything, the latest lowest. */
  private int lossyEpochs;

  private int timesSeen;
  private double bottleneck;

  public Controller(Conditions conditions) {
    this.conditions = conditions;
    List<String> permitted = conditions.congestionControls();
    // BBR does not take random loss for congestion, and regains a lost share in a few round trips.
    boolean bbr = permitted.contains(BBR) && !isLocal();
    this.congestion = bbr ? BBR : permitted.isEmpty() ? "" : permitted.get(0);
    this.pacer = bbr ? new Pacer(conditions.knownBytesPerSecond()) : null;
    this.count = new StreamCount(conditions.firstStreams(), !hasTcpInfo());
  }

  public Decision decision() {
    long pacing = pacer != null ? pacer.capBytesPerSecond() : isLocal() ? 0 : PACE_WITHOUT_CAP;
    return new Decision(
        count.streams(), congestion, pacing, pacer != null ? pacer.fresh() : 0, limit, reason());
  }

  private String reason() {
    if (limit != Limit.UNKNOWN) {
      return limit.clause();
    }
    return conditions.knownBytesPerSecond() > 0
        ? "chosen for the remembered path; too short a copy to show a limit"
        : "chosen for the round trip; too short a copy to show a limit";
  }

  /** About how fast the streams take data just now. */
  public long bytesPerSecond() {
    return (long) Math.max(sendRate, Math.max(lastRate, recent.best()));
  }

  /** The rate at which the link was last seen to be full; 0 if it never was. */
  public long bottleneckBytesPerSecond() {
    return (long) bottleneck;
  }

  /** Takes a sample, some tens of milliseconds after the last. */
  public void sample(PathSample now) {
    receiverPaused |= now.receiverPaused();
    if (epochStart == null || glanceStart == null || now.deliveredBytes() == 0) {
      epochStart = now;
      glanceStart = now;
      return;
    }
    long rttNanos = 1000L * (hasTcpInfo() ? now.rttMicros() : conditions.rttMicros());
    Interval glance = new Interval(glanceStart, now);
    if (glance.nanos() >= Math.max(SHORTEST_GLANCE_NANOS, rttNanos / 4)) {
      glanceStart = now;
      sendRate = glance.sendRate();
      if (pacer != null) {
        pacer.glance(glance);
      }
    }
    Interval epoch = new Interval(epochStart, now);
    if (epoch.nanos()
        >= Math.max(rttNanos, hasTcpInfo() ? SHORTEST_EPOCH_NANOS : SHORTEST_BLIND_EPOCH_NANOS)) {
      epochStart = now;
      epoch(epoch);
      receiverPaused = false;
    }
  }

  private void epoch(Interval epoch) {
    boolean rising = epoch.rate() > 1.2 * lastRate;
    lastRate = epoch.rate();
    recent.add(lastRate);
    latest.add(lastRate);
windowLimited += (epoch.windowLimited() - windowLimited) / 3;
    lossyEpochs = lossyEpochs << 1 | (epoch.loss() > 0 ? 1 : 0);
    longer.add(lastRate);
    steadyEpochs = longer.best() > 1.1 * steadyRate ? 0 : steadyEpochs + 1;
    steadyRate = steadyEpochs == 0 ? longer.best() : Math.min(steadyRate, longer.best());
    if (pacer != null) {
      pacer.epoch(epoch, recent.best());
    }
    Limit seen = limitOf(epoch, rising);
    timesSeen = seen == lastSeen ? timesSeen + 1 : 1;
    boolean twice = timesSeen >= 2 && seen != Limit.UNKNOWN;
    lastSeen = seen;
    // The last epochs of every transfer starve, which must not become its verdict.
    if (twice
        && epoch.rate() > recent.best() / 2
        && (seen != Limit.SOURCE || timesSeen > LINK_MEMORY_EPOCHS)) {
      limit = seen;
    }
    if (twice && seen == Limit.LINK) {
      bottleneck = recent.best();
    }
    boolean rateIsOurs = seen != Limit.SOURCE && seen != Limit.SINK && seen != Limit.RATE_LIMIT;
    if (conditions.fixedStreams() == 0
        && count.settle(epoch.to(), latest.best(), rateIsOurs)
        && twice) {
      resize(seen, epoch.to());
    }
  }

  private Limit limitOf(Interval epoch, boolean rising) {
    boolean queued = epoch.queueMicros() > Math.max(STANDING_QUEUE_MICROS, epoch.to().minRttMicros() / 20);
    // A window that is far from full, and still the limit, has been closed by a slow reader.
    boolean windowsAreFull = epoch.to().inFlightBytes() > epoch.to().streams() * conditions.streamWindowBytes() / 2;
    if (windowLimited > SOMETIMES && windowsAreFull && !queued && !receiverPaused) {
      return Limit.WINDOW;
    }
    if (pacer != null && pacer.wasPushedWithin(LINK_MEMORY_EPOCHS)) { return Limit.LINK; }
    if (receiverPaused) {
      return Limit.SINK;
    }
    boolean busy = epoch.to().hostBusy() > SATURATED;
    if (epoch.starved() > 2 * OFTEN && !rising) {
      boolean held =
          conditions.limitBytesPerSecond() > 0
              && recent.best() > 0.8 * conditions.limitBytesPerSecond();
      return held ? Limit.RATE_LIMIT : busy ? Limit.CPU : Limit.SOURCE;
    }
    if (rising || (pacer != null && pacer.isRamping())) {
      return Limit.UNKNOWN;
    }
    if ((windowLimited > OFTEN && !queued) || (busy && (isLocal() || (!queued && recent.best() < 0.9 * bottleneck)))) {
      return Limit.CPU;
    }
    if (queued || pacer != null) {
      return Limit.LINK;
    }
    // Nothing else shows, so the streams hold themselves back, unless more of them gained nothing.
    return hasTcpInfo() ? Limit.LOSS : Limit.WINDOW;
  }

  private void resize(Limit seen, PathSample now) {
    boolean wantsMore = seen == Limit.WINDOW || seen == Limit.LOSS;
    if (wantsMore && count.grow(now, recent.best())) {
      if (pacer != null) {
        pacer.ramp(recent.best());
      }
    } else if (wantsMore && count.isGrowthFutile() && !hasTcpInfo()) {
      limit = Limit.LINK;
      count.shrinkToward(needed(now), recent.best());
    } else if (!wantsMore) {
      // A stream that is repairing a loss cannot double its rate at once.
      count.shrinkToward(
          Math.max(needed(now), isLossy() ? count.streams() * 3 / 4 : 1), latest.best());
    }
  }

  /** 1 Gbit/s x 80 ms is 10 MB. With headroom, that takes 3 streams of 4.2 MB, or 8 under loss. */
  private int needed(PathSample now) {
    double rate = longer.best() * (steadyEpochs >= LINK_MEMORY_EPOCHS ? 1 : UNSTEADY_HEADROOM);
    double windowBytes =
        rate * (now.minRttMicros() > 0 ? now.minRttMicros() : conditions.rttMicros()) / 1e6;
    double windows = windowBytes / conditions.streamWindowBytes();
    // Where one stream cannot do, another costs little, and a loss then stalls less of the path.
    double byBuffers = windows * (isLossy() ? LOSSY_WINDOW_HEADROOM : windows * WINDOW_HEADROOM > 2 ? 2 : WINDOW_HEADROOM);
    // A loss-based stream takes seconds to widen its window, so only spare windows can go.
    double byCongestion =
        pacer == null && hasTcpInfo()
            ? now.streams()
                * WINDOW_HEADROOM
                * windowBytes
                / Math.max(1, now.congestionWindowBytes())
            : 0;
    double byCores = Math.min(conditions.cores(), rate / BYTES_PER_SECOND_PER_CORE);
    return (int) Math.ceil(Math.max(1, Math.max(byBuffers, Math.max(byCongestion, byCores))));
  }

  private boolean isLossy() {
    return Integer.bitCount(lossyEpochs & 0xFF) >= 3;
  }

  private boolean isLocal() {
    return conditions.rttMicros() < LOCAL_RTT_MICROS;
  }

  private boolean hasTcpInfo() {
    return !conditions.congestionControls().isEmpty();
  }
}
