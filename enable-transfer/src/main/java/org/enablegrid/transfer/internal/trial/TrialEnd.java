package org.enablegrid.transfer.internal.trial;

import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.diagnosis.DiskSpeed;
import org.enablegrid.transfer.internal.diagnosis.FloodPlan;
import org.enablegrid.transfer.internal.diagnosis.Flow;
import org.enablegrid.transfer.internal.diagnosis.HostFacts;
import org.enablegrid.transfer.model.FilePath;

/**
 * One end of a session, as the doctor drives it. Called on the loop, where its futures complete.
 */
public interface TrialEnd {
  CompletableFuture<HostFacts> describe();

  /** Measures the disk that holds this directory or file, and keeps it open for a flood to read. */
  CompletableFuture<DiskSpeed> gaugeDisk(FilePath path, int millis);

  /** Sends noise on the session's streams. */
  CompletableFuture<Flow> flood(FloodPlan plan);

  /** Writes the noise that arrives from now on to a scratch file there. Otherwise it is dropped. */
  CompletableFuture<?> store(FilePath path);

  /** Completes with the bytes a second that were written and flushed. */
  CompletableFuture<Long> endStore();
}
