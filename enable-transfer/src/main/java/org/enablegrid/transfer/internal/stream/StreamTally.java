package org.enablegrid.transfer.internal.stream;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.enablegrid.internal.train.Trains.Outcome;
import org.enablegrid.transfer.internal.engine.Totals;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferResult;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a listener how one stream is doing. Lives on the loop. */
public final class StreamTally {
  private static final Logger LOG = LoggerFactory.getLogger(StreamTally.class);

  private record Ended(
      Location source,
      Location destination,
      Outcome outcome,
      long sizeBytes,
      Optional<TransferException> failure)
      implements FileResult {
    @Override
    public FilePath path() {
      return FilePath.ROOT;
    }

    @Override
    public Optional<String> digest() {
      return Optional.empty();
    }

    @Override
    public boolean sourceRemoved() {
      return false;
    }
  }

  private record Result(
      Progress totals,
      List<FileResult> failures,
      Optional<TransferException> error,
      Optional<Tuning> tuning,
      Map<Location, String> bypassed)
      implements TransferResult {}

  private final TransferListener listener;
  private final long startNanos = System.nanoTime();
  private final Map<Location, String> bypassed = new HashMap<>();
  private @Nullable Tuning tuning;
  private int filesCopied;
  private int filesSkipped;
  private volatile Progress published = totals(OptionalLong.empty(), 0);

  public StreamTally(TransferListener listener) {
    this.listener = listener;
  }

  /** Safe from any thread. */
  public Progress published() {
    return published;
  }

  public void publish(Pump pump) {
    Progress totals = totals(pump.sizeBytes(), pump.movedBytes());
    published = totals;
    tell(() -> listener.progressed(totals));
  }

  private Progress totals(OptionalLong sizeBytes, long movedBytes) {
    return new Totals(
        sizeBytes.isPresent() || filesSkipped > 0,
        1,
        filesCopied,
        filesSkipped,
        0,
        0,
        0,
        sizeBytes.orElse(movedBytes),
        movedBytes,
        movedBytes,
        0,
        Duration.ofNanos(System.nanoTime() - startNanos));
  }

  public void tuned(Tuning latest) {
    tuning = latest;
    tell(() -> listener.tuned(latest));
  }

  public void bypassed(Location location, String reason) {
    if (bypassed.putIfAbsent(location, reason) == null) {
      tell(() -> listener.bypassed(location, reason));
    }
  }

  public void retrying(TransferException cause, Duration delay) {
    tell(() -> listener.retrying(cause, delay));
  }

  public void ended(
      Location source, Location destination, FileResult.Outcome outcome, long sizeBytes) {
    filesCopied = outcome == FileResult.Outcome.COPIED ? 1 : 0;
    filesSkipped = 1 - filesCopied;
    tell(
        () ->
            listener.fileEnded(
                new Ended(source, destination, outcome, sizeBytes, Optional.empty())));
  }

  /** Of the totals last published. */
  public TransferResult result(Optional<TransferException> error) {
    return new Result(
        published,
        List.of(),
        error,
        Optional.ofNullable(published.bytesMoved() > 0 ? tuning : null),
        Map.copyOf(bypassed));
  }

  private static void tell(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException e) {
      LOG.warn("A TransferListener failed", e);
    }
  }
}
