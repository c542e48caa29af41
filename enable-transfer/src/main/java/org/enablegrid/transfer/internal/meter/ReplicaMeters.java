package org.enablegrid.transfer.internal.meter;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.enablegrid.transfer.replica.GridStatus;

/** The catalogue's meters of docs/monitoring.md. They are read from it at each scrape. */
public final class ReplicaMeters implements AutoCloseable {
  /** A catalogue. Its calls may block for a few seconds. */
  public interface Source {
    boolean isUp();

    /** The last that could be read. */
    Optional<GridStatus> status();
  }

  private final MeterRegistry registry;
  private final Source source;
  private final List<Meter> meters = new ArrayList<>();

  public ReplicaMeters(MeterRegistry registry, Source source) {
    this.registry = registry;
    this.source = source;
  }

  /** Until this is first called there are no series, as most servers have no catalogue. */
  public synchronized void register() {
    if (!meters.isEmpty()) {
      return;
    }
    add(
        Gauge.builder("enable.catalog.up", () -> source.isUp() ? 1 : 0),
        "Whether the catalogue can be read");
    add(sum("enable.rules", set -> set.rules().size()), "Rules");
    add(sum("enable.catalog.files", GridStatus.DataSet::files), "Files in the catalogue");
    add(
        sum("enable.catalog.size", GridStatus.DataSet::bytes).baseUnit("bytes"),
        "One copy of each file");
    add(
        sum("enable.catalog.unlisted", set -> set.siteProblems().size()),
        "Listings that failed in the last scans");
    String backlog = "Files that are not as their rules say";
    add(
        sum("enable.backlog.files", set -> set.backlogFiles() - set.stuckFiles())
            .tag("state", "waiting"),
        backlog);
    add(sum("enable.backlog.files", GridStatus.DataSet::stuckFiles).tag("state", "stuck"), backlog);
    add(
        sum("enable.backlog.size", GridStatus.DataSet::backlogBytes).baseUnit("bytes"),
        "One copy of each file of the backlog");
    String jobs = "Jobs that have not ended";
    add(gauge("enable.jobs", GridStatus::queuedJobs).tag("state", "queued"), jobs);
    add(gauge("enable.jobs", GridStatus::runningJobs).tag("state", "running"), jobs);
    meters.add(
        FunctionCounter.builder(
                "enable.jobs.failed", this, self -> self.read(GridStatus::failedJobs))
            .description("Jobs that have failed")
            .register(registry));
  }

  private Gauge.Builder<?> sum(String name, ToLongFunction<GridStatus.DataSet> figure) {
    return gauge(name, status -> status.dataSets().stream().mapToLong(figure).sum());
  }

  private Gauge.Builder<?> gauge(String name, ToLongFunction<GridStatus> figure) {
    return Gauge.builder(name, () -> read(figure));
  }

  private double read(ToLongFunction<GridStatus> figure) {
    return source.status().map(status -> (double) figure.applyAsLong(status)).orElse(Double.NaN);
  }

  private void add(Gauge.Builder<?> gauge, String description) {
    meters.add(gauge.description(description).register(registry));
  }

  @Override
  public synchronized void close() {
    meters.forEach(registry::remove);
  }
}
