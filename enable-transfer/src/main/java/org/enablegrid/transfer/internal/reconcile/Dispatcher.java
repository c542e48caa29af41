package org.enablegrid.transfer.internal.reconcile;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.enablegrid.transfer.internal.catalog.Catalog;
import org.enablegrid.transfer.internal.catalog.DataSetRecord;
import org.enablegrid.transfer.internal.catalog.Store;
import org.enablegrid.transfer.internal.catalog.Tables;
import org.enablegrid.transfer.internal.rules.FileRecord;
import org.enablegrid.transfer.internal.rules.JobKind;
import org.enablegrid.transfer.internal.rules.JobRecord;
import org.enablegrid.transfer.internal.rules.Outlook;
import org.enablegrid.transfer.internal.rules.Planner;
import org.enablegrid.transfer.internal.rules.Step;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.replica.Replica;

/** Puts the planner's steps into the catalogue, unless files or rules have changed meanwhile. */
record Dispatcher(Store store, Measurements measurements) {
  /** The backlog stays unplanned beyond this, so that plans are fresh when they run. */
  private static final int MAX_JOBS_PER_DATA_SET = 16;

  private static final long MAX_JOB_BYTES = 100_000_000_000L;

  /** A repair looks at its files when it starts, and must not replace them long after. */
  private static final long MAX_REPAIR_BYTES = 1_000_000_000;

  /** Plans one page of a data set's waiting files, unless it has enough jobs. */
  boolean dispatch(DataSetRecord set, long dueMillis) throws TransferException {
    List<JobRecord> jobs = store.read(tables -> tables.jobs().active());
    if (jobs.stream().filter(job -> job.dataSetId() == set.id()).count() >= MAX_JOBS_PER_DATA_SET) {
      return false;
    }
    Measurements.View outlook = measurements.of(set);
    for (JobRecord job : jobs) {
      if (job.kind() == JobKind.COPY) {
        outlook.promise(
            job.work().targets(), (job.bytes() - job.doneBytes()) / job.work().targets().size());
      }
    }
    Map<Step, List<FileRecord>> steps = new LinkedHashMap<>();
    for (FileRecord file : store.read(tables -> tables.files().due(set.id(), dueMillis))) {
      Step step = Planner.plan(file, set.policy(), outlook);
      steps.computeIfAbsent(step, same -> new ArrayList<>()).add(file);
      if (step instanceof Step.Work work && work.kind() == JobKind.COPY) {
        outlook.promise(work.targets(), file.stamp().sizeBytes());
      }
    }
    apply(set, steps, true);
    return true;
  }

  /** Holds every file against a new policy, or else only the stuck ones against the last scan. */
  void review(DataSetRecord set) throws TransferException {
    if (!set.reviewed()) {
      Pages.under(store, set.path(), page -> reconsider(set, page));
      return;
    }
    List<FileRecord> page = List.of();
    do {
      long after = page.isEmpty() ? 0 : page.get(page.size() - 1).id();
      page = store.read(tables -> tables.files().stuck(set.id(), after));
      reconsider(set, page);
    } while (page.size() == Catalog.PAGE_FILES);
  }

  /** Says which files are met, stuck or waiting, and makes no job. */
  void reconsider(DataSetRecord set, List<FileRecord> page) throws TransferException {
    Outlook outlook = measurements.of(set);
    Map<Step, List<FileRecord>> steps = new LinkedHashMap<>();
    for (FileRecord file : page) {
      Step step = Planner.plan(file, set.policy(), outlook);
      if (!isRecorded(step, file.standing())) {
        steps.computeIfAbsent(step, same -> new ArrayList<>()).add(file);
      }
    }
    apply(set, steps, false);
  }

  private static boolean isRecorded(Step step, FileRecord.Standing standing) {
    return switch (standing.state()) {
      case HELD -> true;
      case MET -> step instanceof Step.Met;
      case WAITING -> step instanceof Step.Work;
      case STUCK -> step instanceof Step.Stuck stuck && stuck.reason().equals(standing.reason());
    };
  }

  private void apply(DataSetRecord set, Map<Step, List<FileRecord>> steps, boolean queue)
      throws TransferException {
    if (steps.isEmpty()) {
      return;
    }
    store.change(
        tables -> {
          if (!tables.dataSets().hasPolicyOf(set)) {
            return;
          }
          steps.forEach(
              (step, planned) -> {
                List<FileRecord> files = tables.backlog().stillFree(planned);
                if (step instanceof Step.Met) {
                  tables.backlog().met(files);
                } else if (step instanceof Step.Stuck stuck) {
                  tables.backlog().stuck(files, stuck.reason());
                } else if (queue) {
                  queue(tables, set, (Step.Work) step, files);
                } else {
                  tables.backlog().waiting(files);
                }
              });
          tables.jobs().wake();
        });
  }

  /** Returns the jobs' ids. */
  static List<Long> queue(
      Tables tables, DataSetRecord set, Step.Work work, List<FileRecord> files) {
    long mostBytes = work.kind() == JobKind.REPAIR ? MAX_REPAIR_BYTES : MAX_JOB_BYTES;
    List<Long> jobs = new ArrayList<>();
    for (int start = 0, end; start < files.size(); start = end) {
      long bytes = files.get(start).stamp().sizeBytes();
      for (end = start + 1; end < files.size(); end++) {
        bytes += files.get(end).stamp().sizeBytes();
        if (bytes > mostBytes) {
          break;
        }
      }
      jobs.add(tables.jobs().add(set, work, describe(set, work), files.subList(start, end)));
    }
    return jobs;
  }

  static String describe(DataSetRecord set, Step.Work work) {
    String what = work.kind().name().toLowerCase(Locale.ROOT) + " " + set.at(Replica.GRID);
    String targets = String.join(",", work.targets());
    return switch (work.kind()) {
      case COPY, REPAIR -> what + " from " + work.source() + " to " + targets;
      case VERIFY, REMOVE -> what + " at " + targets;
      case SCAN, TRANSFER -> what;
    };
  }
}
