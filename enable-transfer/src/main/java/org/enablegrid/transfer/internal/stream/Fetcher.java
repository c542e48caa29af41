package org.enablegrid.transfer.internal.stream;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.enablegrid.transfer.internal.composite.PooledSource;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.internal.engine.Backoff;
import org.enablegrid.transfer.internal.trace.Tracer;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;

/**
 * Fetches ranges of one version of a file from a pool of its hosts, and waits out the times when
 * all are out of reach. Lives on the loop, except where a method says otherwise.
 */
public final class Fetcher {
  /** Each block is offered to every range of its batch. */
  private static final int RANGES_PER_BATCH = 64;

  private final Loop loop;
  private final Location location;
  private final TransferRequest options;
  private final BiConsumer<TransferException, Duration> onRetry;
  private final CompletableFuture<FileInfo> opened = new CompletableFuture<>();
  private final Set<Batch> batches = new LinkedHashSet<>();
  private final List<Runnable> afterOutage = new ArrayList<>();
  private long waitingSinceNanos = System.nanoTime();
  private int outages;
  private @Nullable PooledSource pool;

  /** On their way to the loop, which drops its tasks once the client has closed. */
  private final Set<Wanted> posted = new HashSet<>();

  private volatile @Nullable IOException stopped;

  public Fetcher(
      Loop loop,
      Location location,
      TransferRequest options,
      BiConsumer<TransferException, Duration> onRetry) {
    this.loop = loop;
    this.location = location;
    this.options = options;
    this.onRetry = onRetry;
  }

  /** The first host to describe the file decides its version. */
  public void start(PooledSource hosts, FilePath path) {
    pool = hosts;
    if (stopped == null) {
      loop.when(
          hosts.stat(path),
          this::described,
          why -> {
            if (!retryLater(why, () -> start(hosts, path))) {
              stop(why);
            }
          });
    }
  }

  private void described(Optional<FileInfo> found) {
    if (found.isEmpty()) {
      stop(Failures.notFound(location));
      return;
    }
    String what =
        switch (found.get().kind()) {
          case FILE -> null;
          case DIRECTORY -> " is a directory; name a file in it";
          case LINK -> " is a link, which a site never follows; name its target";
          case SPECIAL -> " is a FIFO, socket or device; name a regular file";
        };
    if (what == null) {
      opened.complete(found.get());
    } else {
      stop(new TransferException(TransferException.Code.INVALID, location + what));
    }
  }

  /** Blocks until a host has described the file. */
  public FileInfo awaitOpen() throws IOException {
    return Waits.get(opened);
  }

  /**
   * Safe from any thread, once the file is open.
   *
   * @param urgent whether these go before all that is queued
   */
  void submit(List<Wanted> ranges, boolean urgent) {
    IOException why;
    synchronized (this) {
      why = stopped;
      posted.addAll(why == null ? ranges : List.of());
    }
    if (why != null) {
      ranges.forEach(wanted -> wanted.arrived.completeExceptionally(why));
    } else if (!ranges.isEmpty()) {
      loop.execute(() -> admit(ranges, urgent));
    }
  }

  /** Safe from any thread. */
  boolean isStopped() {
    return stopped != null;
  }

  /** Withdraws those that have not arrived. Safe from any thread. */
  void withdraw(Collection<Wanted> ranges) {
    boolean any = false;
    for (Wanted wanted : ranges) {
      any |= !wanted.arrived.isDone() && wanted.arrived.cancel(false);
    }
    if (any) {
      loop.execute(() -> List.copyOf(batches).forEach(Batch::endIfSettled));
    }
  }

  private void admit(List<Wanted> ranges, boolean urgent) {
    synchronized (this) {
      ranges.forEach(posted::remove);
    }
    if (batches.isEmpty()) {
      progressed();
    }
    Tracer tracer = loop.tracer();
    if (tracer != null) {
      FilePath path = opened.join().path();
      ranges.forEach(wanted -> tracer.request(path, wanted.range.offset(), wanted.range.length()));
    }
    // The latest urgent batch goes first, so one that was cut up would come backwards.
    int step = urgent ? ranges.size() : RANGES_PER_BATCH;
    for (int from = 0; from < ranges.size(); from += step) {
      Batch batch = new Batch(ranges.subList(from, Math.min(ranges.size(), from + step)), urgent);
      batches.add(batch);
      batch.ask();
    }
  }

  private void progressed() {
    waitingSinceNanos = System.nanoTime();
    outages = 0;
  }

  /** Returns whether the work will be tried again. */
  private boolean retryLater(TransferException why, Runnable work) {
    if (stopped != null
        || !Backoff.isWorthIt(
            why, options, opened.isDone(), System.nanoTime() - waitingSinceNanos)) {
      return false;
    }
    if (afterOutage.isEmpty()) {
      long delayNanos = Backoff.delayNanos(outages++);
      onRetry.accept(why, Duration.ofNanos(delayNanos));
      loop.after(delayNanos, this::retry);
    }
    afterOutage.add(work);
    return true;
  }

  private void retry() {
    List<Runnable> due = List.copyOf(afterOutage);
    afterOutage.clear();
    due.forEach(Runnable::run);
  }

  /** Closes every handle, and fails all that is wanted, now or later. */
  public void stop(IOException why) {
    List<Wanted> unseen;
    synchronized (this) {
      if (stopped != null) {
        return;
      }
      stopped = why;
      unseen = List.copyOf(posted);
    }
    unseen.forEach(wanted -> wanted.arrived.completeExceptionally(why));
    opened.completeExceptionally(why);
    List.copyOf(batches).forEach(batch -> batch.fail(why));
  }

  /** Ranges that were asked for together, on a handle whose closing withdraws them. */
  private final class Batch implements SourceFile.Events {
    private final List<Wanted> ranges;
    private final boolean urgent;
    private @Nullable SourceFile handle;

    Batch(List<Wanted> ranges, boolean urgent) {
      this.ranges = ranges;
      this.urgent = urgent;
    }

    void ask() {
      if (!endIfSettled()) {
        PooledSource hosts = requireNonNull(pool);
        SourceFile file =
            urgent ? hosts.readFirst(opened.join(), this) : hosts.read(opened.join(), this);
        handle = file;
        ranges.forEach(wanted -> wanted.missing(wanted.range).forEach(file::read));
      }
    }

    /** Returns whether each range has arrived, failed or been withdrawn. */
    boolean endIfSettled() {
      if (!ranges.stream().allMatch(wanted -> wanted.arrived.isDone())) {
        return false;
      }
      batches.remove(this);
      if (handle != null) {
        handle.close();
      }
      return true;
    }

    void fail(IOException why) {
      ranges.forEach(wanted -> wanted.arrived.completeExceptionally(why));
      endIfSettled();
    }

    @Override
    public void block(Block block) {
      progressed();
      try {
        ranges.forEach(wanted -> wanted.fill(block));
        block.markWritten();
      } finally {
        block.release();
      }
      endIfSettled();
    }

    @Override
    public void failed(TransferException failure) {
      if (!retryLater(failure, this::ask)) {
        fail(failure);
      }
    }

    @Override
    public void digested(Range range, int crc) {}

    @Override
    public void sealed(int wholeCrc) {}
  }
}
