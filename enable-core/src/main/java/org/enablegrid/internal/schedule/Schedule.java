package org.enablegrid.internal.schedule;

import static java.util.Objects.requireNonNull;

import java.net.InetAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import org.enablegrid.internal.history.Estimate;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.PathTable;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.probe.BottleneckProbe;
import org.enablegrid.internal.probe.PingProbe;
import org.enablegrid.internal.util.TokenBucket;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.spi.Probe;
import org.jspecify.annotations.Nullable;

/**
 * Which test runs next. It has no thread and no clock, and is not thread-safe.
 *
 * <p>Each path waits in the queue of its next test, so one path never has two tests at once, and a
 * backlog of bandwidth tests holds up no ping of another path. When a path reaches the front, its
 * due time is worked out again, since something else may have measured it meanwhile.
 */
public final class Schedule {
  public static final int MAX_PATHS = 100_000;

  private static final int BURST_SECONDS = 300;
  private static final long URGENT = -1;

  /**
   * The operator's settings.
   *
   * @param placementTests those that the aggregation policy needs
   */
  public record Rules(
      List<String> tests,
      Duration period,
      Duration idleLimit,
      boolean passive,
      long maxBitsPerSecond,
      List<String> placementTests) {}

  /** A test that may start now. The port is the one that the operator gave, or the default. */
  public record Job(PathKey path, Probe probe, OptionalInt port, long allowanceBytes) {}

  private static final class Lane {
    final NavigableSet<Watch> waiting = new TreeSet<>(Watch.BY_DUE_TIME);
    int running;
  }

  private final PathTable table;
  private final Cadence cadence;
  private final Map<Probe, Lane> lanes = new LinkedHashMap<>();
  private final Map<PathKey, Watch> watches = new HashMap<>();
  private final TokenBucket traffic;
  private Rules rules;
  private boolean slotTaken;
  private long serial;

  /** Of two tests that are due together, the earlier in {@code probes} runs first. */
  public Schedule(PathTable table, List<Probe> probes, Rules rules) {
    this.table = table;
    this.rules = rules;
    cadence = new Cadence(table);
    probes.forEach(probe -> lanes.put(probe, new Lane()));
    traffic =
        new TokenBucket(
            rules.maxBitsPerSecond() / 8.0, rules.maxBitsPerSecond() / 8.0 * BURST_SECONDS);
  }

  public void setRules(Rules changed, long nowMillis) {
    rules = changed;
    traffic.setRate(rules.maxBitsPerSecond() / 8.0, rules.maxBitsPerSecond() / 8.0 * BURST_SECONDS);
    watches.values().forEach(watch -> plan(watch, nowMillis));
  }

  /** Tests a path for the operator, until it is removed. */
  public void pin(PathKey path, MonitoredHost entry, long nowMillis) {
    Watch watch = watches.computeIfAbsent(path, key -> new Watch(key, serial++));
    watch.entry = entry;
    plan(watch, nowMillis);
  }

  /** Stops testing a path, unless another entry has taken it over. */
  public void unpin(PathKey path, MonitoredHost entry) {
    Watch watch = watches.get(path);
    if (watch != null && entry.equals(watch.entry)) {
      drop(watch);
    }
  }

  /** Notes a question or a log line. A new path is tested after a delay, until it falls idle. */
  public void notice(PathKey path, long delayMillis, long nowMillis) {
    boolean isNew = !watches.containsKey(path);
    if (isNew && watches.size() >= MAX_PATHS) {
      return;
    }
    Watch watch = watches.computeIfAbsent(path, key -> new Watch(key, serial++));
    watch.use(Watch.QUESTION_BYTES, nowMillis, periodMillis(path));
    if (isNew) {
      watch.notBeforeMillis = nowMillis + delayMillis;
      plan(watch, nowMillis);
    }
  }

  public boolean isWatched(PathKey path) {
    return watches.containsKey(path);
  }

  /** Counts a transfer as demand on a path that is already tested. It brings no test forward. */
  public void noteTransfer(PathKey path, long bytes, long nowMillis) {
    Watch watch = watches.get(path);
    if (watch != null) {
      watch.use(bytes, nowMillis, periodMillis(path));
    }
  }

  /**
   * Moves a noticed path to the front. The waiter completes once its figures are in, or cannot be.
   */
  public void expedite(
      PathKey path, boolean refresh, CompletableFuture<Boolean> waiter, long nowMillis) {
    Watch watch = watches.get(path);
    if (watch == null || allowanceBytes(nowMillis) <= 0) {
      waiter.complete(false);
      return;
    }
    watch.waiters.removeIf(CompletableFuture::isDone);
    watch.waiters.add(waiter);
    watch.notBeforeMillis = 0;
    if (refresh) {
      watch.refreshMillis = nowMillis;
    }
    plan(watch, nowMillis);
  }

  /** Stops testing the paths that match, and returns whether there were any. */
  public boolean remove(BiPredicate<PathKey, Optional<MonitoredHost>> unwanted) {
    List<Watch> found =
        watches.values().stream()
            .filter(watch -> unwanted.test(watch.path, Optional.ofNullable(watch.entry)))
            .toList();
    found.forEach(this::drop);
    return !found.isEmpty();
  }

  /** Lists the hosts that are tested, each once. */
  public List<MonitoredHost> hosts() {
    Map<InetAddress, MonitoredHost> hosts = entries();
    for (PathKey path : watches.keySet()) {
      hosts.computeIfAbsent(path.remote(), address -> MonitoredHost.of(address.getHostAddress()));
    }
    return hosts.values().stream().sorted(Comparator.comparing(MonitoredHost::host)).toList();
  }

  /** Returns the entries by which hosts were added, where they were. */
  public Map<InetAddress, MonitoredHost> entries() {
    Map<InetAddress, MonitoredHost> entries = new HashMap<>();
    for (Watch watch : watches.values()) {
      if (watch.entry != null) {
        entries.put(watch.path.remote(), watch.entry);
      }
    }
    return entries;
  }

  public long periodMillis(PathKey path) {
    Watch watch = watches.get(path);
    return (watch == null || watch.entry == null
            ? rules.period()
            : watch.entry.period().orElse(rules.period()))
        .toMillis();
  }

  /** Starts the most overdue test that the limits allow, or returns null. */
  public @Nullable Job start(boolean mayLoad, long nowMillis) {
    Watch watch;
    while (allowanceBytes(nowMillis) > 0
        && (watch = mostOverdue(mayLoad && !slotTaken, nowMillis)) != null) {
      if (watch.entry == null && nowMillis - watch.usedMillis > rules.idleLimit().toMillis()) {
        drop(watch);
        continue;
      }
      Probe probe = requireNonNull(watch.next);
      plan(watch, nowMillis);
      if (probe.equals(watch.next) && watch.dueMillis <= nowMillis) {
        dequeue(watch);
        watch.running = true;
        lane(probe).running++;
        slotTaken |= probe.loadsPath();
        OptionalInt port =
            watch.entry == null
                ? OptionalInt.empty()
                : OptionalInt.of(HostPort.parse(watch.entry.host(), HostPort.DEFAULT_PORT).port());
        return new Job(watch.path, probe, port, allowanceBytes(nowMillis));
      }
    }
    return null;
  }

  /** Ends a job whose result is in the table, or puts off one that could not run. */
  public void finish(Job job, long spentBytes, long pauseMillis, long nowMillis) {
    lane(job.probe()).running--;
    slotTaken &= !job.probe().loadsPath();
    traffic.spend((double) spentBytes, nowMillis);
    Watch watch = watches.get(job.path());
    if (watch != null) {
      watch.running = false;
      watch.notBeforeMillis = nowMillis + pauseMillis;
      plan(watch, nowMillis);
    }
    if (job.probe().loadsPath()) {
      // A member that has just left casts doubt on the rest.
      for (PathKey fellow : table.fellows(job.path())) {
        Watch other = watches.get(fellow);
        if (other != null && table.estimate(fellow).bottleneck().inDoubt()) {
          plan(other, nowMillis);
        }
      }
    }
  }

  /** Takes the one bandwidth slot for a test that a peer drives, if it is free. */
  boolean takeSlot() {
    boolean free = !slotTaken;
    slotTaken = true;
    return free;
  }

  void releaseSlot(long spentBytes, long nowMillis) {
    slotTaken = false;
    traffic.spend((double) spentBytes, nowMillis);
  }

  long allowanceBytes(long nowMillis) {
    return rules.passive() ? 0 : (long) traffic.balance(nowMillis);
  }

  private @Nullable Watch mostOverdue(boolean mayLoad, long nowMillis) {
    Watch best = null;
    for (Map.Entry<Probe, Lane> entry : lanes.entrySet()) {
      Probe probe = entry.getKey();
      Lane lane = entry.getValue();
      if (!lane.waiting.isEmpty()
          && lane.running < probe.maxConcurrent()
          && (mayLoad || !probe.loadsPath())) {
        Watch first = lane.waiting.first();
        if (first.dueMillis <= nowMillis
            && (best == null || Watch.BY_DUE_TIME.compare(first, best) < 0)) {
          best = first;
        }
      }
    }
    return best;
  }

  /** Queues a path for its next test, and releases its waiters if that is not for them. */
  private void plan(Watch watch, long nowMillis) {
    if (watch.running) {
      return;
    }
    dequeue(watch);
    long period = periodMillis(watch.path);
    List<String> tests =
        watch.entry == null || watch.entry.tests().isEmpty() ? rules.tests() : watch.entry.tests();
    Estimate estimate = table.estimate(watch.path);
    long earliestMillis = Long.MAX_VALUE;
    boolean missing = false;
    for (Probe probe : lanes.keySet()) {
      long dueMillis = Long.MAX_VALUE;
      if (tests.contains(probe.name())) {
        dueMillis = cadence.regular(watch, probe.name(), estimate, period, nowMillis);
        missing |=
            dueMillis == 0
                && (probe.name().equals(PingProbe.NAME)
                    || probe.name().equals(BottleneckProbe.NAME));
      } else if (rules.placementTests().contains(probe.name())) {
        dueMillis = cadence.placement(watch, probe, estimate, period);
      }
      if (dueMillis < earliestMillis) {
        earliestMillis = dueMillis;
        watch.next = probe;
      }
    }
    if (!missing) {
      release(watch);
    }
    if (watch.next != null) {
      boolean urgent = !watch.waiters.isEmpty() && watch.notBeforeMillis <= nowMillis;
      watch.dueMillis = urgent ? URGENT : Math.max(earliestMillis, watch.notBeforeMillis);
      lane(watch.next).waiting.add(watch);
    }
  }

  private void drop(Watch watch) {
    dequeue(watch);
    release(watch);
    watches.remove(watch.path);
  }

  private static void release(Watch watch) {
    watch.waiters.forEach(waiter -> waiter.complete(true));
    watch.waiters.clear();
    watch.refreshMillis = 0;
  }

  private void dequeue(Watch watch) {
    if (watch.next != null) {
      lane(watch.next).waiting.remove(watch);
      watch.next = null;
    }
  }

  private Lane lane(Probe probe) {
    return requireNonNull(lanes.get(probe));
  }
}
