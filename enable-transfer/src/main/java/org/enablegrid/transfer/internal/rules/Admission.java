package org.enablegrid.transfer.internal.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.enablegrid.transfer.replica.Job;
import org.enablegrid.transfer.replica.JobLimit;
import org.enablegrid.transfer.replica.SiteMode;

/** Holds jobs to the limits of their sites and links. */
public record Admission(List<JobLimit> limits, Map<String, SiteMode> modes) {

  /** The queued jobs that may start beside those that run: by priority, and then the oldest. */
  public List<JobRecord> admit(List<JobRecord> jobs, long nowMillis) {
    Map<List<?>, Integer> taken = new HashMap<>();
    List<JobRecord> queued = new ArrayList<>();
    for (JobRecord job : jobs) {
      if (job.state() == Job.State.RUNNING) {
        limitsOf(job).forEach(limit -> taken.merge(keyOf(limit), 1, Integer::sum));
      } else if (job.notBeforeMillis() <= nowMillis
          && job.sites().stream().noneMatch(site -> modes.get(site) == SiteMode.PAUSED)) {
        queued.add(job);
      }
    }
    queued.sort(
        Comparator.comparingInt(JobRecord::priority).reversed().thenComparingLong(JobRecord::id));
    List<JobRecord> admitted = new ArrayList<>();
    for (JobRecord job : queued) {
      List<JobLimit> own = limitsOf(job);
      if (own.stream().allMatch(limit -> taken.getOrDefault(keyOf(limit), 0) < limit.jobs())) {
        own.forEach(limit -> taken.merge(keyOf(limit), 1, Integer::sum));
        admitted.add(job);
      }
    }
    return admitted;
  }

  /**
   * The rate for each of a job's copies, at which all the jobs of a limit together stay below it.
   */
  public OptionalLong bytesPerSecond(JobRecord job) {
    return limitsOf(job).stream()
        .filter(limit -> limit.bytesPerSecond().isPresent())
        .mapToLong(limit -> Math.max(1, limit.bytesPerSecond().orElseThrow() / limit.jobs()))
        .min();
  }

  /** Relays are chosen only under way, so each target counts as fed by the source. */
  private List<JobLimit> limitsOf(JobRecord job) {
    List<JobLimit> own = new ArrayList<>();
    if (job.kind().isLimited()) {
      job.sites().forEach(site -> own.add(configuredOr(JobLimit.ofSite(site))));
      if (!job.work().source().isEmpty()) {
        job.work()
            .targets()
            .forEach(to -> own.add(configuredOr(JobLimit.ofLink(job.work().source(), to))));
      }
    }
    return own;
  }

  private JobLimit configuredOr(JobLimit standard) {
    return limits.stream()
        .filter(limit -> limit.site().equals(standard.site()) && limit.to().equals(standard.to()))
        .findFirst()
        .orElse(standard);
  }

  private static List<?> keyOf(JobLimit limit) {
    return List.of(limit.site(), limit.to());
  }
}
