package org.enablegrid.transfer.internal.plan;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.LongStream;
import org.enablegrid.transfer.internal.composite.PooledSource;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.trace.Quantiles;
import org.enablegrid.transfer.internal.trace.RecordedRequests;
import org.enablegrid.transfer.internal.trace.RecordedRequests.Request;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.ReplayResult;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * Asks a source for the ranges of a trace, each at its time, and drops what comes. A request does
 * not wait for earlier ones, so a slow source shows as latency. Lives on the loop.
 */
public final class Replay {
  /** Far below the handles that a session has. Those due beyond it wait, on their own clock. */
  private static final int MOST_UNDER_WAY = 4096;

  private record Result(long requestsOmitted, long bytes, Duration elapsed, Quantiles nanos)
      implements ReplayResult {
    @Override
    public int requests() {
      return nanos.count();
    }

    @Override
    public Duration latency(double share) {
      return Duration.ofNanos(nanos.at(share));
    }
  }

  private final RecordedRequests recorded;
  private final Location source;
  private final double speed;
  private final FileAccess access;

  /** Where each file must end at the earliest. */
  private final Map<FilePath, Long> ends = new LinkedHashMap<>();

  private final Map<FilePath, FileInfo> found = new HashMap<>();
  private final Set<Reading> underWay = new HashSet<>();
  private final LongStream.Builder latencyNanos = LongStream.builder();
  private final CompletableFuture<ReplayResult> result = new CompletableFuture<>();
  private @Nullable PooledSource pool;
  private long startNanos;
  private long bytes;
  private int issued;
  private boolean timerSet;

  /**
   * Starts to connect.
   *
   * @throws IllegalArgumentException if the source names an unknown site
   */
  public Replay(
      Workshop workshop,
      RecordedRequests recorded,
      Location source,
      double speed,
      TransferRequest options) {
    this.recorded = recorded;
    this.source = source;
    this.speed = speed;
    recorded
        .requests()
        .forEach(each -> ends.merge(each.file(), each.offset() + each.bytes(), Math::max));
    this.access = new FileAccess(workshop, source, options);
    access.loop.onCrash(this::fail);
    access.loop.execute(
        () -> access.connect(this::connected, this::fail, tuning -> {}, (host, reason) -> {}));
  }

  public CompletableFuture<Void> released() {
    return access.released();
  }

  /** Safe from any thread. */
  public void cancel() {
    access.loop.execute(
        () -> fail(new TransferException(TransferException.Code.CANCELLED, "cancelled")));
  }

  /** Blocks until all is let go. */
  public ReplayResult await() throws TransferException {
    try {
      released().get();
      return result.get();
    } catch (InterruptedException e) {
      cancel();
      throw Failures.interrupted();
    } catch (ExecutionException e) {
      throw Failures.from(e);
    }
  }

  /** Every file is found before the clock starts, as it was when the requests were made. */
  private void connected(PooledSource hosts, FilePath root) {
    pool = hosts;
    Iterator<FilePath> files = ends.keySet().iterator();
    for (int i = 0; i < MOST_UNDER_WAY; i++) {
      findNext(root, files);
    }
  }

  private void findNext(FilePath root, Iterator<FilePath> files) {
    if (files.hasNext() && !result.isDone()) {
      FilePath file = files.next();
      access.loop.when(
          requireNonNull(pool).stat(root.resolve(file)),
          info -> {
            described(file, info.orElse(null));
            findNext(root, files);
          },
          this::fail);
    }
  }

  private void described(FilePath file, @Nullable FileInfo info) {
    long end = requireNonNull(ends.get(file));
    if (info == null || info.kind() != FileInfo.Kind.FILE || info.sizeBytes() < end) {
      fail(
          new TransferException(
              TransferException.Code.NOT_FOUND,
              "the trace reads %s to byte %s, and %s is no such file; name the place where the trace's paths start"
                  .formatted(file, end, source.resolve(file))));
      return;
    }
    found.put(file, info);
    if (found.size() == ends.size()) {
      startNanos = System.nanoTime();
      advance();
    }
  }

  private void advance() {
    List<Request> requests = recorded.requests();
    while (!result.isDone()
        && !timerSet
        && issued < requests.size()
        && underWay.size() < MOST_UNDER_WAY) {
      Request next = requests.get(issued);
      long dueNanos = (long) (1000.0 * (next.atMicros() - requests.get(0).atMicros()) / speed);
      timerSet = dueNanos > elapsedNanos();
      if (timerSet) {
        access.loop.after(dueNanos - elapsedNanos(), this::wake);
      } else {
        issued++;
        underWay.add(new Reading(next, dueNanos));
      }
    }
    if (issued == requests.size() && underWay.isEmpty()) {
      Duration elapsed = Duration.ofNanos(elapsedNanos());
      result.complete(
          new Result(recorded.omitted(), bytes, elapsed, new Quantiles(latencyNanos.build())));
      access.close(null, none -> {});
    }
  }

  private void wake() {
    timerSet = false;
    advance();
  }

  private long elapsedNanos() {
    return System.nanoTime() - startNanos;
  }

  private void fail(TransferException why) {
    if (result.completeExceptionally(why)) {
      underWay.forEach(reading -> reading.file.close());
      access.close(null, none -> {});
    }
  }

  /** One request, on a handle of its own. */
  private final class Reading implements SourceFile.Events {
    private final Range range;
    private final long dueNanos;
    private final SourceFile file;
    private final CrcLedger arrived = new CrcLedger();

    Reading(Request request, long dueNanos) {
      this.range = new Range(request.offset(), request.bytes());
      this.dueNanos = dueNanos;
      this.file = requireNonNull(pool).read(requireNonNull(found.get(request.file())), this);
      file.read(range);
    }

    @Override
    public void block(Block block) {
      arrived.addMissing(block);
      block.markWritten();
      block.release();
      if (arrived.coveredBytes() >= range.length() && !result.isDone() && underWay.remove(this)) {
        file.close();
        bytes += range.length();
        latencyNanos.add(elapsedNanos() - dueNanos);
        advance();
      }
    }

    @Override
    public void failed(TransferException failure) {
      fail(failure);
    }

    @Override
    public void digested(Range part, int crc) {}

    @Override
    public void sealed(int wholeCrc) {}
  }
}
