package org.enablegrid.transfer.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;

/** A listener that keeps what it hears. */
public final class Recorder implements TransferListener {
  public final List<Progress> progress = new CopyOnWriteArrayList<>();
  public final Queue<FileResult> files = new ConcurrentLinkedQueue<>();
  public final List<String> bypassReasons = new CopyOnWriteArrayList<>();
  public final List<Duration> retryDelays = new CopyOnWriteArrayList<>();

  @Override
  public void progressed(Progress latest) {
    progress.add(latest);
  }

  @Override
  public void fileEnded(FileResult result) {
    files.add(result);
  }

  @Override
  public void retrying(TransferException cause, Duration delay) {
    retryDelays.add(delay);
  }

  /** Each file's outcome, by its path. */
  public Map<String, FileResult.Outcome> outcomes() {
    Map<String, FileResult.Outcome> outcomes = new TreeMap<>();
    for (FileResult file : files) {
      assertThat(outcomes.put(file.path().toString(), file.outcome())).as("%s", file).isNull();
    }
    return outcomes;
  }

  @Override
  public void bypassed(Location location, String reason) {
    bypassReasons.add(reason);
  }

  public void assertProgressOnlyRoseToItsTotal() {
    assertThat(progress).extracting(Progress::bytesDone).isSorted();
    assertThat(progress).allMatch(totals -> totals.bytesDone() <= totals.bytesFound());
    Progress last = progress.get(progress.size() - 1);
    assertThat(last.bytesDone()).isEqualTo(last.bytesFound());
  }
}
