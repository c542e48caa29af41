package org.enablegrid.transfer.cli;

import java.util.List;
import org.enablegrid.transfer.Replicas;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.GridStatus;
import org.enablegrid.transfer.replica.JobLimit;
import org.enablegrid.transfer.replica.Replica;
import org.enablegrid.transfer.replica.ReplicaFinding;
import org.enablegrid.transfer.replica.Rule;

/** Prints a catalogue's rules, backlog and troubles. */
record StatusOutput(GridStatus status, List<ReplicaFinding> troubles) {
  private static final int TROUBLES_SHOWN = 20;

  static StatusOutput of(Replicas replicas) throws TransferException {
    return new StatusOutput(replicas.status(), replicas.troubles());
  }

  /** A site that cannot be listed counts against a rule, as its copies are unknown. */
  int exitCode(boolean backlogExpected) {
    boolean unmet =
        status.dataSets().stream()
            .filter(set -> !set.rules().isEmpty())
            .anyMatch(
                set ->
                    !set.scanned()
                        || !set.siteProblems().isEmpty()
                        || (set.backlogFiles() > 0 && !backlogExpected));
    return ExitCode.of(
        status.dataSets().stream().mapToLong(GridStatus.DataSet::files).sum(), unmet ? 1 : 0);
  }

  void show(Console console) {
    if (status.dataSets().isEmpty()) {
      console.print("No rules; add one with 'egrid rule add'");
    }
    for (GridStatus.DataSet set : status.dataSets()) {
      console.print(Location.of(Replica.GRID, set.path()) + "  " + describe(set));
      set.rules().forEach((id, rule) -> console.print("  rule " + id + ": " + rule));
      set.siteProblems().forEach((site, why) -> console.print("  at " + site + ": " + why));
      List<ReplicaFinding> own =
          troubles.stream()
              .filter(each -> each.location().sitePath().startsWith(set.path()))
              .toList();
      own.stream()
          .limit(TROUBLES_SHOWN)
          .forEach(
              each ->
                  console.print(
                      "  "
                          + Choices.name(each.kind())
                          + " "
                          + each.location()
                          + ": "
                          + each.detail()));
      if (own.size() > TROUBLES_SHOWN) {
        console.print("  and more; --json gives up to 1,000");
      }
    }
    status.modes().forEach((site, mode) -> console.print(site + " is " + Choices.name(mode)));
    status.limits().forEach(limit -> console.print(describe(limit)));
    if (console.isJson()) {
      write(console);
    }
  }

  private static String describe(GridStatus.DataSet set) {
    StringBuilder line =
        new StringBuilder(Format.count(set.files(), "file") + ", " + Format.bytes(set.bytes()));
    if (set.rules().isEmpty()) {
      return line + ", no rule";
    }
    Format.appendCount(line, set.backlogFiles() - set.stuckFiles(), "waiting");
    Format.appendCount(line, set.stuckFiles(), "stuck");
    return line
        + (!set.scanned()
            ? ", awaiting 'egrid reconcile'"
            : set.backlogFiles() == 0 ? ", met" : "");
  }

  static String describe(JobLimit limit) {
    return limit.site()
        + limit.to().map(to -> " -> " + to).orElse("")
        + " runs up to "
        + Format.count(limit.jobs(), "job")
        + (limit.bytesPerSecond().isPresent()
            ? ", at " + Format.byteRate((double) limit.bytesPerSecond().getAsLong()) + " in all"
            : "");
  }

  private void write(Console console) {
    JsonOutput json = console.json().array("data_sets");
    for (GridStatus.DataSet set : status.dataSets()) {
      json.element()
          .put("path", OsText.of(set.path()))
          .put("files", set.files())
          .put("bytes", set.bytes())
          .put("scanned", set.scanned())
          .put("backlog_files", set.backlogFiles())
          .put("backlog_bytes", set.backlogBytes())
          .put("stuck_files", set.stuckFiles())
          .putDecimal("listing_s", set.listingTime().toMillis() / 1e3)
          .object("site_problems");
      set.siteProblems().forEach(json::put);
      json.end().array("rules");
      set.rules().forEach((id, rule) -> write(id, rule, json.element()).end());
      json.end().end();
    }
    json.end().object("site_modes");
    status.modes().forEach((site, mode) -> json.put(site, Choices.name(mode)));
    json.end().array("limits");
    status.limits().forEach(limit -> write(limit, json.element()).end());
    json.end()
        .put("jobs_queued", status.queuedJobs())
        .put("jobs_running", status.runningJobs())
        .put("jobs_failed", status.failedJobs());
    troubles.forEach(new FindingOutput(console));
    json.end();
  }

  static JsonOutput write(long id, Rule rule, JsonOutput json) {
    json.put("id", id)
        .put("origin", OsText.of(rule.origin()))
        .put("copies", rule.copies())
        .put("sites", rule.sites())
        .put("required", rule.required())
        .put("priority", rule.priority())
        .putDecimal("min_age_s", rule.minAge().toMillis() / 1e3);
    rule.expiry().ifPresent(end -> json.put("expires", end.toString()));
    return json;
  }

  static JsonOutput write(JobLimit limit, JsonOutput json) {
    json.put("site", limit.site()).put("jobs", limit.jobs());
    limit.to().ifPresent(to -> json.put("to", to));
    limit.bytesPerSecond().ifPresent(rate -> json.putDecimal("rate_mbps", 8 * (double) rate / 1e6));
    return json;
  }
}
