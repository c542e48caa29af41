package org.enablegrid.transfer.internal.overview;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.transfer.internal.monitor.Section;
import org.enablegrid.transfer.internal.monitor.Viewer;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.replica.GridStatus;
import org.enablegrid.transfer.replica.Job;
import org.enablegrid.transfer.replica.Replica;
import org.enablegrid.transfer.replica.ReplicaFinding;

/** A catalogue's rules, backlog, failures and jobs. */
public record ReplicasSection(CatalogWatch watch) implements Section {
  private static final int MAX_ROWS = 100;

  @Override
  public Optional<Map<String, ?>> contentFor(Viewer viewer) {
    if (!viewer.isOperator() || !watch.hasCatalog()) {
      return Optional.empty();
    }
    CatalogWatch.Look look = watch.look();
    Map<String, Object> content = new LinkedHashMap<>();
    Optional.ofNullable(look.problem())
        .ifPresent(
            why ->
                content.put(
                    "problem", viewer.seesAllNames() ? why : "the catalogue cannot be read"));
    Overview overview = look.overview();
    if (overview != null) {
      content.put("read", overview.time().toEpochMilli() / 1e3);
      content.put("totals", totals(overview.status()));
      if (viewer.seesAllNames()) {
        content.put("data_sets", dataSets(overview.status()));
        content.put("failures", failures(overview));
        content.put(
            "jobs", overview.jobs().stream().limit(MAX_ROWS).map(ReplicasSection::job).toList());
        content.put(
            "sites",
            overview.status().modes().entrySet().stream()
                .map(site -> site.getKey() + " is " + word(site.getValue()))
                .toList());
      }
    }
    return Optional.of(content);
  }

  private static Map<String, ?> totals(GridStatus status) {
    List<GridStatus.DataSet> sets = status.dataSets();
    return Map.of(
        "rules", sets.stream().mapToLong(set -> set.rules().size()).sum(),
        "files", sets.stream().mapToLong(GridStatus.DataSet::files).sum(),
        "bytes", sets.stream().mapToLong(GridStatus.DataSet::bytes).sum(),
        "backlog_files", sets.stream().mapToLong(GridStatus.DataSet::backlogFiles).sum(),
        "backlog_bytes", sets.stream().mapToLong(GridStatus.DataSet::backlogBytes).sum(),
        "stuck_files", sets.stream().mapToLong(GridStatus.DataSet::stuckFiles).sum(),
        "jobs_running", status.runningJobs(),
        "jobs_queued", status.queuedJobs(),
        "jobs_failed", status.failedJobs());
  }

  /** Those that need an operator come first. */
  private static List<?> dataSets(GridStatus status) {
    return status.dataSets().stream()
        .sorted(
            Comparator.<GridStatus.DataSet, Boolean>comparing(
                    set -> set.stuckFiles() == 0 && set.siteProblems().isEmpty())
                .thenComparing(set -> set.backlogFiles() == 0))
        .limit(MAX_ROWS)
        .map(ReplicasSection::dataSet)
        .toList();
  }

  private static Map<String, ?> dataSet(GridStatus.DataSet set) {
    return Map.of(
        "path", Location.of(Replica.GRID, set.path()).toString(),
        "rules",
            set.rules().entrySet().stream()
                .map(rule -> rule.getKey() + ": " + rule.getValue())
                .toList(),
        "files", set.files(),
        "bytes", set.bytes(),
        "scanned", set.scanned(),
        "backlog_files", set.backlogFiles(),
        "backlog_bytes", set.backlogBytes(),
        "stuck_files", set.stuckFiles(),
        "unlisted", set.siteProblems().keySet());
  }

  /** Sites come first, as one of them can be the cause of many files' troubles. */
  private static List<?> failures(Overview overview) {
    List<Map<String, ?>> rows = new ArrayList<>();
    for (GridStatus.DataSet set : overview.status().dataSets()) {
      set.siteProblems()
          .forEach(
              (site, why) ->
                  rows.add(
                      failure(
                          ReplicaFinding.Kind.UNREACHABLE, Location.of(site, set.path()), why)));
    }
    overview
        .troubles()
        .forEach(each -> rows.add(failure(each.kind(), each.location(), each.detail())));
    return rows.stream().limit(MAX_ROWS).toList();
  }

  private static Map<String, ?> failure(
      ReplicaFinding.Kind kind, Location location, String reason) {
    return Map.of("kind", word(kind), "path", location.toString(), "reason", reason);
  }

  private static Map<String, ?> job(Job job) {
    return Map.of(
        "id", job.id(),
        "description", job.description(),
        "state", word(job.state()),
        "files", job.files(),
        "bytes", job.bytes(),
        "done_bytes", job.doneBytes(),
        "worker", job.worker().orElse(""),
        "problem", job.problem().orElse(""));
  }

  private static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
