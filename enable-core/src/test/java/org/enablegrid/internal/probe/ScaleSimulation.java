package org.enablegrid.internal.probe;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.function.Function;
import org.enablegrid.internal.history.Estimate;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.PathTable;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.internal.schedule.Schedule;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.spi.AggregationPolicy;
import org.enablegrid.spi.Probe;
import org.enablegrid.testing.Fixtures;

/**
 * The real schedule, history and probes, on simulated paths and a simulated clock. Hosts run
 * nothing of ours, lie twelve hops away behind links of 10 to 1000 Mbit/s, and are grouped by
 * bottleneck router.
 */
public final class ScaleSimulation {
  private static final long HOUR_MILLIS = 3_600_000;
  private static final long WINDOW_MILLIS = 4 * HOUR_MILLIS;
  private static final long CHECK_MILLIS = 600_000;
  private static final int HOPS = 12;

  /** What was seen once every host had been placed. */
  record Outcome(
      int aggregates,
      double oldestRttHours,
      double oldestBottleneckHours,
      double meanKilobits,
      double peakKilobits,
      double worstError) {}

  private record Running(Schedule.Job job, Measurement result, long bytes, long endMillis) {}

  private final Map<PathKey, SimulatedPath> paths = new HashMap<>();
  private final PathTable table =
      new PathTable(AggregationPolicy.byBottleneck(), 10, Schedule.MAX_PATHS);
  private final Queue<Running> running =
      new PriorityQueue<>(Comparator.comparingLong(Running::endMillis));
  private final Map<Long, Long> bytesByWindow = new HashMap<>();
  private final Schedule schedule;
  private long oldestRtt;
  private long oldestBottleneck;
  private double worstError;

  ScaleSimulation(int hosts, int bottlenecks) {
    Function<Probe.Target, Pinger> pinger = SimulatedPath.class::cast;
    List<Probe> probes =
        List.of(
            new PingProbe(pinger),
            new BottleneckProbe(pinger),
            new HopsProbe(pinger, target -> ((SimulatedPath) target).trace()));
    schedule =
        new Schedule(
            table,
            probes,
            new Schedule.Rules(
                List.of("ping", "bottleneck"),
                Duration.ofHours(4),
                Duration.ofDays(14),
                false,
                10_000_000,
                List.of("hops")));
    Random random = new Random(1);
    for (int host = 0; host < hosts; host++) {
      int site = host % bottlenecks;
      List<InetAddress> route = new ArrayList<>();
      for (int hop = 0; hop < HOPS - 1; hop++) {
        route.add(address(1 + hop, site));
      }
      route.add(address(100, host));
      SimulatedPath path =
          new SimulatedPath(
              route,
              2 + site % 8,
              5 + 295 * random.nextDouble(),
              10 * Math.pow(100, site / (bottlenecks - 1.0)));
      PathKey key = new PathKey(path.local(), path.remote(), Direction.SEND);
      paths.put(key, path);
      schedule.pin(key, MonitoredHost.of(path.remote().getHostAddress()), Fixtures.NOW);
    }
  }

  /** Takes hosts, bottlenecks and days, and prints the outcome after the first two days. */
  public static void main(String[] arguments) throws Exception {
    System.out.println(
        new ScaleSimulation(Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]))
            .run(2, Integer.parseInt(arguments[2])));
  }

  private static InetAddress address(int kind, int number) {
    return Addresses.of(new byte[] {10, (byte) kind, (byte) (number >> 8), (byte) number});
  }

  Outcome run(int settlingDays, int days) throws IOException, InterruptedException {
    long settled = Fixtures.NOW + settlingDays * 24 * HOUR_MILLIS;
    long end = Fixtures.NOW + days * 24 * HOUR_MILLIS;
    long nextCheck = settled;
    long now = Fixtures.NOW;
    while (now < end) {
      for (Schedule.Job job = schedule.start(true, now);
          job != null;
          job = schedule.start(true, now)) {
        SimulatedPath path = paths.get(job.path());
        path.spentBytes = 0;
        path.spentMillis = 0;
        Measurement result = job.probe().run(path);
        running.add(new Running(job, result, path.spentBytes, now + (long) path.spentMillis));
        if (now >= settled) {
          bytesByWindow.merge((now - settled) / WINDOW_MILLIS, path.spentBytes, Long::sum);
        }
      }
      now = Math.min(now + 1000, running.isEmpty() ? end : running.element().endMillis());
      while (!running.isEmpty() && running.element().endMillis() <= now) {
        Running done = running.remove();
        if (now >= settled) {
          check(done.job().path(), now);
        }
        table.add(Sample.at(now, done.job().path(), done.result(), null));
        schedule.finish(done.job(), done.bytes(), 0, now);
      }
      if (now >= nextCheck) {
        for (PathKey key : paths.keySet()) {
          check(key, now);
        }
        nextCheck += 6 * CHECK_MILLIS;
      }
    }
    long aggregates =
        paths.keySet().stream().map(key -> table.estimate(key).aggregate()).distinct().count();
    var windows =
        bytesByWindow.values().stream()
            .mapToDouble(bytes -> bytes * 8.0 / WINDOW_MILLIS)
            .summaryStatistics();
    return new Outcome(
        (int) aggregates,
        (double) oldestRtt / HOUR_MILLIS,
        (double) oldestBottleneck / HOUR_MILLIS,
        windows.getAverage(),
        windows.getMax(),
        worstError);
  }

  /** Runs hourly for all, and just before each result, which is when a figure is oldest. */
  private void check(PathKey key, long now) {
    Estimate estimate = table.estimate(key);
    oldestRtt = Math.max(oldestRtt, now - estimate.rtt().millis());
    oldestBottleneck = Math.max(oldestBottleneck, now - estimate.bottleneck().millis());
    worstError =
        Math.max(
            worstError,
            Math.abs(estimate.bottleneck().value() / 1e6 / paths.get(key).megabits - 1));
  }
}
