package org.enablegrid.transfer.internal.rules;

import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.enablegrid.transfer.replica.Job;

/**
 * A job, without its files or its request.
 *
 * @param dataSetId 0 for a transfer
 */
public record JobRecord(
    long id,
    Step.Work work,
    long dataSetId,
    int priority,
    String description,
    State state,
    long files,
    long bytes,
    long doneBytes,
    int failures,
    long notBeforeMillis,
    Optional<String> worker,
    Optional<String> problem)
    implements Job {

  public JobKind kind() {
    return work.kind();
  }

  public Set<String> sites() {
    Set<String> sites = new TreeSet<>(work.targets());
    sites.add(work.source());
    sites.remove("");
    return sites;
  }
}
