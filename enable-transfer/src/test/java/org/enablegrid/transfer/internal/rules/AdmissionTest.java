package org.enablegrid.transfer.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.enablegrid.transfer.replica.Job;
import org.enablegrid.transfer.replica.JobLimit;
import org.enablegrid.transfer.replica.SiteMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
  private final Admission admission =
      new Admission(
          List.of(
              JobLimit.ofSite("s").withJobs(1),
              JobLimit.ofLink("a", "r").withJobs(3).withBytesPerSecond(900)),
          Map.of("p", SiteMode.PAUSED));

  /** A job is its source and targets; then * if it runs, ! for priority, or ~ if it backs off. */
  private static List<JobRecord> jobs(String words) {
    List<JobRecord> jobs = new ArrayList<>();
    for (String word : words.split(" ")) {
      String sites = word.replaceAll("\\W", "");
      jobs.add(
          new JobRecord(
              jobs.size() + 1,
              new Step.Work(
                  JobKind.COPY, sites.substring(0, 1), List.of(sites.substring(1).split(""))),
              1,
              word.contains("!") ? 1 : 0,
              word,
              word.contains("*") ? Job.State.RUNNING : Job.State.QUEUED,
              1,
              1,
              0,
              0,
              word.contains("~") ? 2 : 0,
              Optional.empty(),
              Optional.empty()));
    }
    return jobs;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ab ab ab ba    | [1, 2, 4]
          ab* ab* ab ac  | [4]
          ab ac ad ae af | [1, 2, 3, 4]
          ar ar ar ar    | [1, 2, 3]
          as sb! cbs     | [2]
          ap pa ab~ ac   | [4]
          """)
  void admitsByPriorityWithinLimits(String jobs, String admitted) {
    assertThat(admission.admit(jobs(jobs), 1).stream().map(JobRecord::id).toList())
        .hasToString(admitted);
  }

  @Test
  void aRateIsSharedByTheJobsThatMayRun() {
    assertThat(admission.bytesPerSecond(jobs("ar").get(0))).hasValue(300);
    assertThat(admission.bytesPerSecond(jobs("ra").get(0))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1, 10000", "2, 20000", "10, 3600000", "1000, 3600000"})
  void backsOff(int failures, long millis) {
    assertThat(RetryDelay.millisAfter(failures)).isEqualTo(millis);
  }
}
