package org.enablegrid.transfer.internal.engine;

import java.time.Duration;
import org.enablegrid.transfer.model.Progress;

/** {@link Progress} at one moment. */
public record Totals(
    boolean listed,
    long filesFound,
    long filesCopied,
    long filesSkipped,
    long filesFailed,
    long filesDeleted,
    long filesDiffering,
    long bytesFound,
    long bytesDone,
    long bytesMoved,
    long bytesResumed,
    Duration elapsed)
    implements Progress {}
