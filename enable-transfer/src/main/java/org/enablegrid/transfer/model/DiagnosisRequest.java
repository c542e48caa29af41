package org.enablegrid.transfer.model;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What to diagnose. Immutable: each {@code with} returns a copy, and throws {@link
 * IllegalArgumentException} for a value out of bounds.
 */
public final class DiagnosisRequest {
  private static final int MAX_RUNS = 100;
  private static final Duration SHORTEST_TRIAL = Duration.ofMillis(200);
  private static final Duration LONGEST_TRIAL = Duration.ofSeconds(30);

  private final Location remote;
  private final @Nullable Path local;
  private final int runs;
  private final @Nullable Duration trialTime;

  private DiagnosisRequest(
      Location remote, @Nullable Path local, int runs, @Nullable Duration trialTime) {
    this.remote = remote;
    this.local = local;
    this.runs = runs;
    this.trialTime = trialTime;
  }

  /**
   * The path to a site's first host, and the disk that holds this location. A hidden scratch file
   * is written in that directory, read back and removed. If the location is a file, the scratch
   * file goes beside it, and it is the one read. Its bytes never leave its host.
   *
   * @throws IllegalArgumentException if the location is not at a site
   */
  public static DiagnosisRequest of(Location remote) {
    if (remote.site().isEmpty()) {
      throw new IllegalArgumentException(
          "only a site that runs Enable can be diagnosed, and " + remote + " is not at one");
    }
    return new DiagnosisRequest(remote, null, 1, null);
  }

  /** Tests the disk of this directory or file likewise. By default no disk of this host is used. */
  public DiagnosisRequest withLocal(Path path) {
    return new DiagnosisRequest(remote, requireNonNull(path), runs, trialTime);
  }

  /** Repeats every trial, up to 100 times. */
  public DiagnosisRequest withRuns(int count) {
    if (count < 1 || count > MAX_RUNS) {
      throw new IllegalArgumentException("runs must be from 1 to " + MAX_RUNS + ", not " + count);
    }
    return new DiagnosisRequest(remote, local, count, trialTime);
  }

  /** How long the main trials send, from 0.2 to 30 s. By default 3 s, or 15 round trips. */
  public DiagnosisRequest withTrialTime(Duration time) {
    if (time.compareTo(SHORTEST_TRIAL) < 0 || time.compareTo(LONGEST_TRIAL) > 0) {
      throw new IllegalArgumentException("a trial must take from 0.2 to 30 s");
    }
    return new DiagnosisRequest(remote, local, runs, time);
  }

  public Location remote() {
    return remote;
  }

  public Optional<Path> local() {
    return Optional.ofNullable(local);
  }

  public int runs() {
    return runs;
  }

  public Optional<Duration> trialTime() {
    return Optional.ofNullable(trialTime);
  }
}
