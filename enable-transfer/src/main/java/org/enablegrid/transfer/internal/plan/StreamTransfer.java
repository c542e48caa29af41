package org.enablegrid.transfer.internal.plan;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.engine.Tally;
import org.enablegrid.transfer.internal.engine.Totals;
import org.enablegrid.transfer.internal.stream.Download;
import org.enablegrid.transfer.internal.stream.Fetcher;
import org.enablegrid.transfer.internal.stream.Pump;
import org.enablegrid.transfer.internal.stream.Upload;
import org.enablegrid.transfer.internal.wire.Report;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;
import org.jspecify.annotations.Nullable;

/** One transfer from or to a caller's stream, from start to result. */
public final class StreamTransfer implements Transfer {

  private final TransferRequest request;
  private final FileAccess access;
  private final Tally tally;
  private final Pump pump;
  private final Runnable connect;
  private final CompletableFuture<TransferResult> result = new CompletableFuture<>();
  private boolean copied;
  private boolean skipped;
  private boolean ended;

  private StreamTransfer(
      TransferRequest request, FileAccess access, Tally tally, Pump pump, Runnable connect) {
    this.request = request;
    this.access = access;
    this.tally = tally;
    this.pump = pump;
    this.connect = connect;
  }

  /**
   * From a stream to a file.
   *
   * @throws IllegalArgumentException if the destination is a directory, or at an unknown site
   */
  public static StreamTransfer upload(
      Workshop workshop,
      InputStream in,
      Location destination,
      UnaryOperator<TransferRequest> options,
      TransferListener listener) {
    if (destination.isDirectory()) {
      throw new IllegalArgumentException(
          destination + " is a directory, and a stream has no name; give the file's whole path");
    }
    TransferRequest request = options.apply(TransferRequest.copy(stream(), destination));
    FileAccess access = new FileAccess(workshop, destination, request);
    Tally tally = new Tally(access.traced(listener));
    Upload upload =
        new Upload(access.loop, workshop.network().allocator(), in, request, tally::retrying);
    return new StreamTransfer(
        request, access, tally, upload, () -> access.connect(upload, tally::tuned));
  }

  /**
   * From a file to a stream.
   *
   * @throws IllegalArgumentException if the source is at an unknown site
   */
  public static StreamTransfer download(
      Workshop workshop,
      Location source,
      OutputStream out,
      UnaryOperator<TransferRequest> options,
      TransferListener listener) {
    TransferRequest request = options.apply(TransferRequest.copy(source, stream()));
    FileAccess access = new FileAccess(workshop, source, request);
    Tally tally = new Tally(access.traced(listener));
    Fetcher fetcher = new Fetcher(access.loop, source, request, tally::retrying);
    return new StreamTransfer(
        request,
        access,
        tally,
        new Download(fetcher, out),
        () -> access.connect(fetcher, tally::tuned, tally::bypassed));
  }

  /** What stands for the stream in requests and results. */
  private static Location stream() {
    return Location.of(Path.of("-"));
  }

  /** Completes when the transfer has let go of everything but a thread that its stream blocks. */
  public CompletableFuture<Void> start() {
    access.loop.onCrash(this::finish);
    access.loop.execute(connect);
    access.loop.after(RunningTransfer.PROGRESS_EVERY_NANOS, this::tick);
    Thread thread = new Thread(this::runPump, "enable-client-stream");
    thread.setDaemon(true);
    thread.start();
    result.whenComplete(
        (done, cancelled) -> Optional.ofNullable(cancelled).ifPresent(why -> cancel()));
    return access.released();
  }

  private void runPump() {
    try {
      FileResult.Outcome outcome = pump.run();
      access.loop.execute(() -> succeed(outcome));
    } catch (IOException | RuntimeException | Error thrown) {
      access.loop.execute(() -> finish(Failures.from(thrown)));
    }
  }

  private void tick() {
    if (ended) {
      return;
    }
    count();
    tally.publish();
    access.loop.after(RunningTransfer.PROGRESS_EVERY_NANOS, this::tick);
    Duration deadline = request.deadline().orElse(null);
    if (deadline != null && progress().elapsed().compareTo(deadline) >= 0) {
      finish(
          new TransferException(
              TransferException.Code.DEADLINE_EXCEEDED,
              "the deadline of " + deadline.toMillis() + " ms passed"));
    }
  }

  @Override
  public CompletableFuture<TransferResult> result() {
    return result;
  }

  @Override
  public Progress progress() {
    return tally.published();
  }

  @Override
  public void cancel() {
    access.loop.execute(() -> finish(cancelled()));
  }

  private static TransferException cancelled() {
    return new TransferException(TransferException.Code.CANCELLED, "cancelled");
  }

  private void succeed(FileResult.Outcome outcome) {
    if (!ended) {
      copied = outcome == FileResult.Outcome.COPIED;
      skipped = !copied;
      tally.announce(
          new Report.FileEnded(
              FilePath.ROOT,
              request.sources().get(0),
              request.destination(),
              outcome,
              pump.movedBytes(),
              Optional.empty(),
              Optional.empty(),
              false));
      finish(null);
    }
  }

  /** The pump counts on its own thread. Until a stream's size is known, it is what has moved. */
  private void count() {
    OptionalLong sizeBytes = pump.sizeBytes();
    long movedBytes = pump.movedBytes();
    tally.mirror(
        new Totals(
            sizeBytes.isPresent() || skipped,
            1,
            copied ? 1 : 0,
            skipped ? 1 : 0,
            0,
            0,
            0,
            sizeBytes.orElse(movedBytes),
            movedBytes,
            movedBytes,
            0,
            Duration.ZERO));
  }

  private void finish(@Nullable TransferException error) {
    if (ended) {
      return;
    }
    ended = true;
    pump.stop(error != null ? error : cancelled());
    count();
    TransferResult outcome = tally.result(Optional.ofNullable(error));
    access.close(outcome, result::complete);
  }
}
