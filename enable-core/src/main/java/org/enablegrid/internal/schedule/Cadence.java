package org.enablegrid.internal.schedule;

import java.time.Duration;
import java.util.SplittableRandom;
import org.enablegrid.internal.history.Estimate;
import org.enablegrid.internal.history.Estimate.Figure;
import org.enablegrid.internal.history.PathTable;
import org.enablegrid.internal.probe.BottleneckProbe;
import org.enablegrid.internal.probe.PingProbe;
import org.enablegrid.spi.Probe;

/** Works out when a test of a path is next due, after section 6.2 of the Enable paper. */
final class Cadence {
  /** How long a host's place in an aggregate is trusted. */
  private static final long PLACEMENT_MILLIS = Duration.ofDays(30).toMillis();

  /** How soon to look again when a value may be the start of a shift. */
  private static final long DOUBT_MILLIS = 60_000;

  /** How long a waiting caller is content with a test that found nothing. */
  private static final long RETRY_MILLIS = 300_000;

  private final PathTable table;

  Cadence(PathTable table) {
    this.table = table;
  }

  /**
   * Returns when a regular test is due. Whatever else measures its figure puts it off: a transfer,
   * another test, or another member of the aggregate.
   */
  long regular(Watch watch, String test, Estimate estimate, long periodMillis, long nowMillis) {
    long ranMillis = table.lastRunMillis(watch.path, test);
    boolean findsRtt = test.equals(PingProbe.NAME);
    boolean findsBottleneck = test.equals(BottleneckProbe.NAME);
    Figure figure =
        findsRtt ? estimate.rtt() : findsBottleneck ? estimate.bottleneck() : Figure.UNKNOWN;
    boolean awaited = !watch.waiters.isEmpty();
    if (awaited && (findsRtt || findsBottleneck)) {
      boolean stale =
          nowMillis - figure.millis() > periodMillis
              && nowMillis - ranMillis > Math.min(RETRY_MILLIS, periodMillis);
      if (stale || ranMillis < watch.refreshMillis) {
        return 0;
      }
    }
    long measuredMillis = Math.max(ranMillis, figure.millis());
    if (measuredMillis == 0 || (findsRtt && ranMillis == 0)) {
      return 0;
    }
    long intervalMillis = periodMillis;
    if (figure.inDoubt() && ranMillis <= figure.millis()) {
      intervalMillis = Math.min(DOUBT_MILLIS, periodMillis / 4);
    } else if (figure.isKnown()) {
      intervalMillis /=
          (figure.steady() ? 1 : 2) * (watch.isInHeavyDemand(nowMillis, periodMillis) ? 2L : 1);
    }
    return measuredMillis + spread(intervalMillis, 0.8, watch, measuredMillis);
  }

  /** Returns when a test that only places the host in an aggregate is due. */
  long placement(Watch watch, Probe probe, Estimate estimate, long periodMillis) {
    if (probe.loadsPath() && estimate.borrowed()) {
      return Long.MAX_VALUE;
    }
    long ranMillis = table.lastRunMillis(watch.path, probe.name());
    boolean placed = !probe.loadsPath() || estimate.aggregate() != null;
    return ranMillis == 0
        ? 0
        : ranMillis + spread(placed ? PLACEMENT_MILLIS : 6 * periodMillis, 0.4, watch, ranMillis);
  }

  /**
   * Takes from a least share to 95% of an interval, differently for each path and round. That
   * breaks up crowds, lets an aggregate's members take turns, and leaves time to queue.
   */
  private static long spread(long intervalMillis, double leastShare, Watch watch, long round) {
    double chance = new SplittableRandom(31 * round + watch.path.hashCode()).nextDouble();
    return (long) (intervalMillis * (leastShare + (0.95 - leastShare) * chance));
  }
}
