package org.enablegrid.internal.service;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.enablegrid.internal.advice.Adviser;
import org.enablegrid.internal.advice.PlainNetInfo;
import org.enablegrid.internal.history.Chronicle;
import org.enablegrid.internal.history.Estimate;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.PathTable;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.internal.meter.AdviceMeters;
import org.enablegrid.internal.net.Listener;
import org.enablegrid.internal.net.Network;
import org.enablegrid.internal.rpc.RpcClient;
import org.enablegrid.internal.schedule.Schedule;
import org.enablegrid.internal.schedule.Scheduler;
import org.enablegrid.internal.train.ProbeLink;
import org.enablegrid.internal.util.DaemonThreads;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Anomaly;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.NetInfo;
import org.enablegrid.spi.Probe;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server's knowledge of paths, and the background work that keeps it fresh. Thread-safe. */
public final class AdviceService implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AdviceService.class);

  /** Longer than a host's place in an aggregate is trusted, so that its evidence outlives it. */
  private static final long MIN_MEMORY_MILLIS = Duration.ofDays(35).toMillis();

  private interface Chore {
    void run() throws IOException;
  }

  private final InstantSource clock = InstantSource.system();
  private final ScheduledExecutorService chores =
      Executors.newScheduledThreadPool(2, new DaemonThreads("enable-chores"));
  private final ExecutorService answering =
      Executors.newFixedThreadPool(4, new DaemonThreads("enable-answer"));
  private final PathTable table;
  private final Chronicle chronicle = new Chronicle();
  private final AdviceMeters meters;
  private final Archive archive;
  private final Notifier notifier;
  private final Scheduler scheduler;
  private final HostRoster hosts;
  private final ProbeEndpoint probeEndpoint;
  private final CallerGate gate = new CallerGate();
  private volatile ServiceSettings settings;
  private volatile Adviser adviser;
  private volatile boolean started;

  /** Touches neither network nor disk, beyond the class path. */
  public AdviceService(
      Network network,
      ServiceSettings settings,
      List<Probe> probes,
      int historyLength,
      List<Consumer<Anomaly>> listeners,
      AdviceMeters meters) {
    this.meters = meters;
    this.settings = settings;
    adviser = new Adviser(settings.overrides(), null);
    table = new PathTable(settings.aggregation(), historyLength, Schedule.MAX_PATHS);
    archive = new Archive(historyLength);
    notifier = new Notifier(listeners);
    scheduler =
        new Scheduler(
            new Schedule(table, probes, settings.rules()),
            table,
            network,
            this::record,
            meters,
            clock);
    hosts =
        new HostRoster(
            scheduler, archive, new TreeSet<>(probes.stream().map(Probe::name).toList()), clock);
    probeEndpoint = new ProbeEndpoint(this);
    check(settings);
  }

  /** Loads the history, and registers the service on a listener that is not yet bound. */
  public void open(@Nullable Path stateDirectory, Listener listener, InetAddress address)
      throws IOException {
    if (stateDirectory != null) {
      archive.open(stateDirectory, table::add, chronicle, hosts::restore);
    }
    hosts.sendFrom(address);
    RpcEndpoint rpc = new RpcEndpoint(this, listener.tokens(), listener::auditor);
    chores.execute(() -> attempt(rpc::warmUp));
    listener.route(RpcClient.PATH, rpc);
    listener.onPrefix(ProbeLink.MAGIC, probeEndpoint);
  }

  /** Starts to test. */
  public void start() {
    started = true;
    meters.watchPaths(table::size);
    scheduler.start();
    repeat(Duration.ofSeconds(1), archive::flush);
    repeat(Duration.ofMillis(500), () -> hosts.readLogs(settings));
    repeat(Duration.ofMinutes(10), () -> hosts.reconcile(settings));
    repeat(
        Duration.ofHours(1),
        () -> {
          long before =
              clock.millis() - Math.max(MIN_MEMORY_MILLIS, settings.rules().idleLimit().toMillis());
          table.forgetBefore(before);
          archive.prune(before);
        });
  }

  /** Swaps the settings, or throws and keeps the old ones. */
  public synchronized void reconfigure(ServiceSettings changed) {
    check(changed);
    ServiceSettings before = settings;
    settings = changed;
    adviser = new Adviser(changed.overrides(), null);
    table.setPolicy(changed.aggregation());
    scheduler.update(
        schedule -> {
          schedule.remove(
              (path, entry) -> entry.isEmpty() && changed.shutsOut(path.remote(), before));
          schedule.setRules(changed.rules(), clock.millis());
        });
    if (started) {
      hosts.reconcile(changed);
    }
  }

  private void check(ServiceSettings candidate) {
    hosts.requireKnown(candidate.rules().tests());
    hosts.requireKnown(candidate.rules().placementTests());
    candidate.hosts().forEach(host -> hosts.requireKnown(host.tests()));
  }

  /** Learns from a transfer, which starts no probe. */
  public void report(PathKey path, Measurement figures, long bytes) {
    record(Sample.at(clock.millis(), path, figures, null));
    scheduler.update(schedule -> schedule.noteTransfer(path, bytes, clock.millis()));
  }

  public Optional<Advice> known(PathKey path) {
    Optional<Advice> known = adviser.known(path, fresh(path), clock.millis());
    meters.lookedUp(known.isPresent());
    return known;
  }

  public List<NetInfo> paths() {
    Map<InetAddress, InetAddress> named = hosts.named();
    return adviser.describeAll(table, clock.millis()).stream()
        .<NetInfo>map(
            path ->
                new PlainNetInfo(
                    path.local(),
                    named.getOrDefault(path.remote(), path.remote()),
                    path.direction(),
                    path.advice(),
                    path.results()))
        .toList();
  }

  public Chronicle chronicle() {
    return chronicle;
  }

  public HostRoster hosts() {
    return hosts;
  }

  void record(Sample sample) {
    archive.add(sample);
    List<Anomaly> anomalies = table.add(sample);
    chronicle.add(sample, anomalies);
    for (Anomaly anomaly : anomalies) {
      meters.noticed(anomaly);
      notifier.announce(anomaly, settings.webhook());
    }
  }

  /** Returns the figures that are at most half a period overdue. */
  Estimate fresh(PathKey path) {
    long period = scheduler.read(schedule -> schedule.periodMillis(path));
    return table.estimate(path).within(period + period / 2, clock.millis());
  }

  /** Returns the threads for answers that block or that had to wait. */
  Executor answering() {
    return answering;
  }

  AdviceMeters meters() {
    return meters;
  }

  PathTable table() {
    return table;
  }

  Scheduler scheduler() {
    return scheduler;
  }

  ProbeEndpoint probeEndpoint() {
    return probeEndpoint;
  }

  CallerGate gate() {
    return gate;
  }

  Adviser adviser() {
    return adviser;
  }

  ServiceSettings settings() {
    return settings;
  }

  long nowMillis() {
    return clock.millis();
  }

  private void repeat(Duration period, Chore chore) {
    chores.scheduleWithFixedDelay(
        () -> attempt(chore), 0, period.toMillis(), TimeUnit.MILLISECONDS);
  }

  private static void attempt(Chore chore) {
    try {
      chore.run();
    } catch (IOException | RuntimeException e) {
      LOG.warn("Housekeeping failed: {}", e.toString());
    }
  }

  @Override
  public void close() {
    scheduler.close();
    probeEndpoint.close();
    DaemonThreads.stop(chores);
    DaemonThreads.stop(answering);
    hosts.close();
    archive.close();
    notifier.close();
    meters.close();
  }
}
