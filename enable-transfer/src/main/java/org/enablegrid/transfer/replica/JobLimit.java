package org.enablegrid.transfer.replica;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * How much work may run at once at a site, or from one site to another. Immutable: each {@code
 * with} returns a changed copy. What is impossible throws {@link IllegalArgumentException}.
 */
public final class JobLimit {
  /** The most jobs that a limit can allow. */
  public static final int MAX_JOBS = 64;

  private static final int SITE_JOBS = 4;
  private static final int LINK_JOBS = 2;

  private final String site;
  private final Optional<String> to;
  private final int jobs;
  private final OptionalLong bytesPerSecond;

  private JobLimit(String site, Optional<String> to, int jobs, OptionalLong bytesPerSecond) {
    this.site = site;
    this.to = to;
    this.jobs = jobs;
    this.bytesPerSecond = bytesPerSecond;
  }

  /** The default for a site: four jobs, at any rate. */
  public static JobLimit ofSite(String site) {
    return new JobLimit(SiteNames.checked(site), Optional.empty(), SITE_JOBS, OptionalLong.empty());
  }

  /** The default for one direction between two sites: two jobs, at any rate. */
  public static JobLimit ofLink(String from, String to) {
    return new JobLimit(
        SiteNames.checked(from),
        Optional.of(SiteNames.checked(to)),
        LINK_JOBS,
        OptionalLong.empty());
  }

  /** Allows from 1 to {@link #MAX_JOBS} jobs at once. */
  public JobLimit withJobs(int jobs) {
    if (jobs < 1 || jobs > MAX_JOBS) {
      throw new IllegalArgumentException("jobs must be from 1 to " + MAX_JOBS + ", not " + jobs);
    }
    return new JobLimit(site, to, jobs, bytesPerSecond);
  }

  /** Gives each of the {@link #jobs} an equal part of this rate. */
  public JobLimit withBytesPerSecond(long rate) {
    if (rate <= 0) {
      throw new IllegalArgumentException("a rate limit must be above 0, not " + rate);
    }
    return new JobLimit(site, to, jobs, OptionalLong.of(rate));
  }

  /** Of a link, the site that sends. */
  public String site() {
    return site;
  }

  /** Empty for a whole site. */
  public Optional<String> to() {
    return to;
  }

  public int jobs() {
    return jobs;
  }

  public OptionalLong bytesPerSecond() {
    return bytesPerSecond;
  }
}
