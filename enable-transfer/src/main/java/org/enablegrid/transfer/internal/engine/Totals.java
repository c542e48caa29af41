package org.enablegrid.transfer.internal.engine;

import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;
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
    implements Progress {

  /** Of the legs of a replication. */
  public static Progress sum(List<Progress> parts) {
    ToLongFunction<ToLongFunction<Progress>> sum = count -> parts.stream().mapToLong(count).sum();
    return new Totals(
        parts.stream().allMatch(Progress::listed),
        sum.applyAsLong(Progress::filesFound),
        sum.applyAsLong(Progress::filesCopied),
        sum.applyAsLong(Progress::filesSkipped),
        sum.applyAsLong(Progress::filesFailed),
        sum.applyAsLong(Progress::filesDeleted),
        sum.applyAsLong(Progress::filesDiffering),
        sum.applyAsLong(Progress::bytesFound),
        sum.applyAsLong(Progress::bytesDone),
        sum.applyAsLong(Progress::bytesMoved),
        sum.applyAsLong(Progress::bytesResumed),
        Duration.ZERO);
  }
}
