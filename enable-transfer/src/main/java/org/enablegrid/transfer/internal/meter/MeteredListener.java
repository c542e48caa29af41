package org.enablegrid.transfer.internal.meter;

import java.net.URI;
import java.time.Duration;
import java.util.function.Function;
import org.enablegrid.transfer.model.FileResult;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferListener;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;

/** Counts one of a client's transfers from what its listener hears. */
public final class MeteredListener implements TransferListener {
  private final TransferListener listener;
  private final TransferMeters.Run run;
  private final TransferMeters.Flow flow;
  private long movedBytes;
  private long copiedFiles;
  private long failedFiles;

  private MeteredListener(
      TransferListener listener, TransferMeters.Run run, TransferMeters.Flow flow) {
    this.listener = listener;
    this.run = run;
    this.flow = flow;
  }

  /**
   * Starts a transfer, and counts it.
   *
   * @param source null for the caller's stream, and likewise the destination
   */
  public static Transfer start(
      TransferMeters meters,
      @Nullable Location source,
      @Nullable Location destination,
      TransferListener listener,
      Function<TransferListener, Transfer> starter) {
    String from = protocolOf(source);
    String to = protocolOf(destination);
    boolean fromHere = from.equals("local");
    TransferMeters.Flow flow =
        fromHere == to.equals("local")
            ? TransferMeters.Flow.OTHER
            : fromHere ? TransferMeters.Flow.SEND : TransferMeters.Flow.RECEIVE;
    TransferMeters.Run run = meters.begin(fromHere ? to : from);
    try {
      Transfer transfer = starter.apply(new MeteredListener(listener, run, flow));
      transfer
          .result()
          .whenComplete(
              (result, cancelled) ->
                  run.ended(TransferMeters.outcomeOf(TransferMeters.failureOf(result))));
      return transfer;
    } catch (RuntimeException refused) {
      run.ended("invalid");
      throw refused;
    }
  }

  private static String protocolOf(@Nullable Location end) {
    if (end == null || end.localPath().isPresent()) {
      return "local";
    }
    return switch (end.server().map(URI::getScheme).orElse("")) {
      case "" -> "block";
      case "http", "https", "dav", "davs" -> "webdav";
      case "ftp", "gsiftp" -> "gridftp";
      case "ssh", "sftp" -> "ssh";
      default -> "other";
    };
  }

  @Override
  public void progressed(Progress progress) {
    // Totals can step back when a file starts afresh, and a counter cannot.
    run.moved(flow, Math.max(0, progress.bytesMoved() - movedBytes));
    run.copied(Math.max(0, progress.filesCopied() - copiedFiles));
    run.failed(Math.max(0, progress.filesFailed() - failedFiles));
    movedBytes = Math.max(movedBytes, progress.bytesMoved());
    copiedFiles = Math.max(copiedFiles, progress.filesCopied());
    failedFiles = Math.max(failedFiles, progress.filesFailed());
    listener.progressed(progress);
  }

  @Override
  public void retrying(TransferException cause, Duration delay) {
    run.retried();
    listener.retrying(cause, delay);
  }

  @Override
  public void fileEnded(FileResult result) {
    listener.fileEnded(result);
  }

  @Override
  public void tuned(Tuning tuning) {
    listener.tuned(tuning);
  }

  @Override
  public void bypassed(Location location, String reason) {
    listener.bypassed(location, reason);
  }
}
