package org.enablegrid.transfer.internal.activity;

import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.enablegrid.transfer.internal.meter.TransferMeters;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Progress;
import org.enablegrid.transfer.model.Transfer;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * What a server moves for one session, request or order. It becomes a transfer when it opens a
 * file, or follows a copy. Thread-safe.
 */
public final class Activity {
  private static final int RATE_SECONDS = 3;

  /** How a transfer was asked for. */
  public enum Protocol {
    BLOCK,
    WEBDAV,
    ORDER;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** One file's progress, which its activity guards. */
  static final class OpenFile {
    private final FileInfo info;
    private long doneBytes;

    private OpenFile(FileInfo info) {
      this.info = info;
    }
  }

  private final Activities all;
  private final Protocol protocol;
  private final Grant grant;
  private final InetAddress peer;
  private final Instant started = Instant.now();
  private final long startNanos = System.nanoTime();

  /** Its seconds count from the start, so that the first is a whole one. */
  private final RecentBytes recent = new RecentBytes(RATE_SECONDS, 0);

  private TransferMeters.Run run = new TransferMeters.Run() {};
  private @Nullable Transfer copy;
  private Optional<Location> remote = Optional.empty();
  private @Nullable FilePath path;
  private @Nullable OpenFile latest;
  private Optional<TransferException> failure = Optional.empty();
  private long files;
  private long failedFiles;
  private long unfinishedFiles;
  private long sentBytes;
  private long receivedBytes;
  private boolean begun;
  private boolean ended;

  Activity(Activities all, Protocol protocol, Grant grant, InetAddress peer) {
    this.all = all;
    this.protocol = protocol;
    this.grant = grant;
    this.peer = peer;
  }

  /**
   * Takes its files, progress and end from a copy that the server runs, and has yet to start.
   *
   * @param home what the request calls this site
   */
  public synchronized void follow(Transfer transfer, TransferRequest request, String home) {
    begin();
    copy = transfer;
    for (Location end :
        Stream.concat(request.sources().stream(), request.destinations().stream()).toList()) {
      if (end.site().equals(Optional.of(home))) {
        include(end.sitePath());
      } else if (remote.isEmpty()) {
        remote = Optional.of(end);
      }
    }
    transfer.result().whenComplete((result, cancelled) -> end(TransferMeters.failureOf(result)));
  }

  private void begin() {
    if (!begun && !ended) {
      begun = true;
      run = all.began(this, protocol);
    }
  }

  private void include(FilePath opened) {
    FilePath common = path == null ? opened : path;
    while (!opened.startsWith(common)) {
      common = common.parent();
    }
    path = common;
  }

  synchronized OpenFile opened(FileInfo file) {
    begin();
    include(file.path());
    return new OpenFile(file);
  }

  synchronized void moved(OpenFile file, TransferMeters.Flow flow, long bytes) {
    passed(file, bytes);
    if (flow == TransferMeters.Flow.SEND) {
      sentBytes += bytes;
    } else {
      receivedBytes += bytes;
    }
    long nowNanos = System.nanoTime();
    recent.add(bytes, nowNanos - startNanos);
    all.recent(flow).add(bytes, nowNanos);
    run.moved(flow, bytes);
  }

  /** Bytes of a file need no more work, whether or not they moved here. */
  synchronized void passed(OpenFile file, long bytes) {
    file.doneBytes += bytes;
    latest = file;
  }

  synchronized void countUnfinished(int change) {
    unfinishedFiles += change;
  }

  synchronized void fileCopied() {
    if (copy == null) {
      files++;
      run.copied(1);
    }
  }

  synchronized void fileFailed(TransferException why) {
    if (copy == null) {
      failedFiles++;
      run.failed(1);
      failure = failure.or(() -> Optional.of(why));
    }
  }

  /**
   * Ends it, and returns whether it was a transfer.
   *
   * @param stopped what ended it early
   */
  public synchronized boolean end(Optional<TransferException> stopped) {
    boolean ending = begun && !ended;
    ended = true;
    if (ending) {
      failure = stopped.or(() -> failure).or(this::leftUnfinished);
      Snapshot last = snapshot();
      run.copied(last.files() - files);
      run.failed(last.failedFiles() - failedFiles);
      run.ended(last.outcome());
      all.ended(this, last);
    }
    return begun;
  }

  private Optional<TransferException> leftUnfinished() {
    return unfinishedFiles == 0 || copy != null
        ? Optional.empty()
        : Optional.of(
            new TransferException(
                TransferException.Code.CANCELLED, "the client left before all had arrived"));
  }

  synchronized Snapshot snapshot() {
    Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
    Optional<Progress> totals = Optional.ofNullable(copy).map(Transfer::progress);
    return new Snapshot(
        protocol,
        grant,
        peer,
        started,
        elapsed,
        path == null ? FilePath.ROOT : path,
        remote,
        totals.map(Progress::filesCopied).orElse(files),
        totals.map(Progress::filesFailed).orElse(failedFiles),
        sentBytes,
        receivedBytes,
        bitsPerSecond(elapsed),
        totals
            .filter(Progress::listed)
            .map(sum -> new Snapshot.Share(Optional.empty(), sum.bytesDone(), sum.bytesFound()))
            .or(this::shareOfLatest),
        ended ? failure : Optional.empty());
  }

  private long bitsPerSecond(Duration elapsed) {
    if (ended || elapsed.toSeconds() < RATE_SECONDS) {
      return Math.round(8e9 * (sentBytes + receivedBytes) / Math.max(1, elapsed.toNanos()));
    }
    return Arrays.stream(recent.bitsPerSecond(elapsed.toNanos())).sum() / RATE_SECONDS;
  }

  /** A client does not say how much is to come, so one file's progress is all there is to show. */
  private Optional<Snapshot.Share> shareOfLatest() {
    return Optional.ofNullable(latest)
        .filter(file -> file.info.sizeBytes() != SinkFile.UNKNOWN_SIZE)
        .map(
            file ->
                new Snapshot.Share(
                    Optional.of(file.info.path()),
                    Math.min(file.doneBytes, file.info.sizeBytes()),
                    file.info.sizeBytes()));
  }
}
