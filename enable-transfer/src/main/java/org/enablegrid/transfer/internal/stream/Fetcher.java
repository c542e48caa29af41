package org.enablegrid.transfer.internal.stream;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.local.CheckedSourceFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fetches ranges of one version of a file from the hosts that have it. Each host draws leases from
 * one queue as fast as it answers them. Lives on the loop, except where a method says otherwise.
 */
public final class Fetcher {
  private static final long TICK_NANOS = 50_000_000;
  private static final int LEASES_PER_WINDOW = 4;
  private static final Logger LOG = LoggerFactory.getLogger(Fetcher.class);

  private final Loop loop;
  private final Location location;
  private final TransferRequest options;
  private final BiConsumer<TransferException, Duration> onRetry;
  private final CompletableFuture<FileInfo> opened = new CompletableFuture<>();
  private final ArrayDeque<Lease.Piece> queue = new ArrayDeque<>();
  private final Set<Lease> leases = new LinkedHashSet<>();
  private final Lease.Events leaseEvents = new LeaseEvents();
  private List<Stripe> stripes = List.of();
  private FilePath path = FilePath.ROOT;
  private long waitingSinceNanos = System.nanoTime();
  private boolean ticking;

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
  public void start(FilePath path, List<Stripe> stripes) {
    this.path = path;
    this.stripes = stripes;
    dispatch();
  }

  /** Blocks until a host has described the file. */
  public FileInfo awaitOpen() throws IOException {
    return Waits.get(opened);
  }

  /**
   * Safe from any thread.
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
      loop.execute(this::sweep);
    }
  }

  private void admit(List<Wanted> ranges, boolean urgent) {
    synchronized (this) {
      ranges.forEach(posted::remove);
    }
    if (!hasWork()) {
      waitingSinceNanos = System.nanoTime();
    }
    List<Lease.Piece> pieces = new ArrayList<>();
    ranges.forEach(wanted -> pieces.add(new Lease.Piece(wanted, wanted.range)));
    if (urgent) {
      putFirst(pieces);
    } else {
      queue.addAll(pieces);
    }
    dispatch();
  }

  private void putFirst(List<Lease.Piece> pieces) {
    for (int i = pieces.size() - 1; i >= 0; i--) {
      queue.addFirst(pieces.get(i));
    }
  }

  private void sweep() {
    queue.removeIf(piece -> piece.wanted().arrived.isDone());
    leases.stream().filter(Lease::isSettled).toList().forEach(this::end);
    dispatch();
  }

  private boolean hasWork() {
    return stopped == null && !(opened.isDone() && queue.isEmpty() && leases.isEmpty());
  }

  private void dispatch() {
    if (!hasWork()) {
      return;
    }
    for (Stripe stripe : stripes) {
      if (stripe.state == Stripe.State.DOWN && System.nanoTime() - stripe.retryAtNanos >= 0) {
        ask(stripe);
      }
    }
    for (Stripe next = leastLoaded(); next != null && !queue.isEmpty(); next = leastLoaded()) {
      List<Lease.Piece> pieces =
          take(Math.min(Block.MAX_BYTES, next.window.bytes() / LEASES_PER_WINDOW));
      if (!pieces.isEmpty()) {
        lease(next, pieces);
      }
    }
    if (!ticking) {
      ticking = true;
      loop.after(TICK_NANOS, this::tick);
    }
  }

  private @Nullable Stripe leastLoaded() {
    Stripe best = null;
    for (Stripe stripe : stripes) {
      if (stripe.hasRoom() && (best == null || stripe.load() < best.load())) {
        best = stripe;
      }
    }
    return best;
  }

  private List<Lease.Piece> take(long leaseBytes) {
    List<Lease.Piece> pieces = new ArrayList<>();
    for (long bytes = 0; bytes < leaseBytes && !queue.isEmpty(); ) {
      Lease.Piece first = queue.remove();
      if (first.missing().isEmpty()) {
        continue;
      }
      if (first.range().length() > leaseBytes) {
        queue.addFirst(new Lease.Piece(first.wanted(), first.range().tail(leaseBytes)));
      }
      Range head = first.range().head(leaseBytes);
      pieces.add(new Lease.Piece(first.wanted(), head));
      bytes += Wanted.chargeBytes(head.length());
    }
    return pieces;
  }

  private Lease lease(Stripe stripe, List<Lease.Piece> pieces) {
    Lease lease = new Lease(loop, stripe, opened.join(), pieces, leaseEvents);
    leases.add(lease);
    return lease;
  }

  private void end(Lease lease) {
    if (leases.remove(lease)) {
      lease.close();
    }
  }

  private void tick() {
    ticking = false;
    for (Stripe stripe : stripes) {
      if (stripe.leasedBytes == 0) {
        repeatLateLeases(stripe);
      }
    }
    dispatch();
  }

  /** An idle host repeats what others are late with, so a slow or silent one holds nothing up. */
  private void repeatLateLeases(Stripe idle) {
    long nowNanos = System.nanoTime();
    for (Lease late : List.copyOf(leases)) {
      if (idle.hasRoom()
          && late.twin == null
          && nowNanos - late.startNanos > idle.window.targetNanos()
          && !late.isSettled()) {
        Lease twin = lease(idle, late.pieces);
        twin.twin = late;
        late.twin = twin;
      }
    }
  }

  private void ask(Stripe stripe) {
    loop.when(stripe.stat(path), found -> described(stripe, found), why -> lost(stripe, why));
  }

  private void described(Stripe stripe, Optional<FileInfo> found) {
    if (stopped != null) {
      return;
    }
    Optional<TransferException> objection =
        opened.isDone() ? CheckedSourceFile.change(opened.join(), found) : objection(found);
    if (objection.isPresent()) {
      lost(stripe, objection.get());
      return;
    }
    stripe.state = Stripe.State.UP;
    stripe.failure = null;
    opened.complete(found.orElseThrow());
    dispatch();
  }

  private Optional<TransferException> objection(Optional<FileInfo> found) {
    if (found.isEmpty()) {
      return Optional.of(Failures.notFound(location));
    }
    String what =
        switch (found.get().kind()) {
          case FILE -> null;
          case DIRECTORY -> " is a directory; name a file in it";
          case LINK -> " is a link, which a site never follows; name its target";
          case SPECIAL -> " is a FIFO, socket or device; name a regular file";
        };
    return Optional.ofNullable(what)
        .map(text -> new TransferException(TransferException.Code.INVALID, location + text));
  }

  /** The host's leases go back to the queue. Reads fail only when every host has. */
  private void lost(Stripe stripe, TransferException why) {
    if (stopped != null || stripe.state == Stripe.State.DOWN) {
      return;
    }
    long delayNanos = stripe.wentDown(why);
    List<Lease.Piece> pieces = new ArrayList<>();
    for (Lease lease : List.copyOf(leases)) {
      if (lease.stripe.equals(stripe)) {
        pieces.addAll(lease.twin == null ? lease.pieces : List.of());
        end(lease);
      }
    }
    putFirst(pieces);
    TransferException verdict = verdict(why);
    long waitedNanos = System.nanoTime() - waitingSinceNanos;
    if (verdict == null) {
      LOG.debug("A host of {} is left out for now", location, why);
    } else if (Retries.isWorthIt(verdict, options, opened.isDone(), waitedNanos)) {
      onRetry.accept(verdict, Duration.ofNanos(delayNanos));
    } else if (opened.isDone()) {
      failOutstanding(verdict);
      stripes.forEach(Stripe::forgive);
    } else {
      stop(verdict);
    }
    dispatch();
  }

  /**
   * Null while some host may yet serve. What a host says counts for more than another's silence.
   */
  private @Nullable TransferException verdict(TransferException latest) {
    TransferException verdict = latest;
    for (Stripe stripe : stripes) {
      if (stripe.failure == null) {
        return null;
      }
      verdict = Retries.isOutage(verdict) ? stripe.failure : verdict;
    }
    return verdict;
  }

  private void failOutstanding(IOException why) {
    for (Lease lease : List.copyOf(leases)) {
      queue.addAll(lease.pieces);
      end(lease);
    }
    queue.forEach(piece -> piece.wanted().arrived.completeExceptionally(why));
    queue.clear();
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
    failOutstanding(why);
  }

  private final class LeaseEvents implements Lease.Events {
    @Override
    public void progressed(Lease lease) {
      waitingSinceNanos = System.nanoTime();
      if (!lease.isSettled()) {
        return;
      }
      Lease twin = lease.twin;
      lease.answered();
      end(lease);
      if (twin != null) {
        end(twin);
        if (twin.startNanos - lease.startNanos < 0) {
          overtaken(twin);
        }
      }
      dispatch();
    }

    /** A host that has sent nothing gets no more until it shows that it is there. */
    private void overtaken(Lease late) {
      late.stripe.window.overtaken();
      if (!late.wasHeardFrom() && late.stripe.state == Stripe.State.UP) {
        ask(late.stripe);
      }
    }

    @Override
    public void failed(Lease lease, TransferException failure) {
      lost(lease.stripe, failure);
    }
  }
}
