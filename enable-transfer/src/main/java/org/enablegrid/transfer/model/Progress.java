package org.enablegrid.transfer.model;

import java.time.Duration;

/**
 * A transfer's totals at one moment. Files here include links and special files, but not
 * directories, unless they fail. No byte counts twice, whatever is retried. Not for implementing
 * outside Enable.
 */
public interface Progress {
  /** Whether the listing is complete. Until then the totals found still grow. */
  boolean listed();

  long filesFound();

  long filesCopied();

  long filesSkipped();

  long filesFailed();

  /** Files and empty directories deleted at the destination. They are not among those found. */
  long filesDeleted();

  /** In a check or dry run, those that are missing, different or extra. */
  long filesDiffering();

  long bytesFound();

  /** The part of {@link #bytesFound} that needs no more work: moved, resumed, skipped or failed. */
  long bytesDone();

  /** The part of {@link #bytesDone} that this transfer moved. */
  long bytesMoved();

  /** The part of {@link #bytesDone} that an earlier transfer had left, and that proved right. */
  long bytesResumed();

  Duration elapsed();
}
