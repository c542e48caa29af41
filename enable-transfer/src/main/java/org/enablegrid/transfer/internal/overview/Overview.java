package org.enablegrid.transfer.internal.overview;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.enablegrid.transfer.internal.catalog.Catalog;
import org.enablegrid.transfer.internal.catalog.StatusQuery;
import org.enablegrid.transfer.internal.reconcile.Troubles;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.GridStatus;
import org.enablegrid.transfer.replica.Job;
import org.enablegrid.transfer.replica.ReplicaFinding;

/**
 * One reading of a catalogue.
 *
 * @param jobs those that run, those that are queued, and then the last to end
 */
record Overview(Instant time, GridStatus status, List<ReplicaFinding> troubles, List<Job> jobs) {
  private static final int TROUBLES_PER_DATA_SET = 20;
  private static final int ENDED_JOBS = 20;

  static Overview of(Catalog catalog) throws TransferException {
    catalog.checkUsable();
    List<Job> jobs = new ArrayList<>(catalog.read(tables -> tables.jobs().active()));
    jobs.sort(Comparator.comparing(job -> job.state() != Job.State.RUNNING));
    jobs.addAll(catalog.read(tables -> tables.jobs().ended(ENDED_JOBS)));
    return new Overview(
        Instant.now(),
        catalog.read(StatusQuery::run),
        Troubles.in(catalog, TROUBLES_PER_DATA_SET),
        jobs);
  }
}
