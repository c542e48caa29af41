package org.enablegrid.transfer.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Source;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** A listing put together from others, which it reads ahead of what has been requested of it. */
abstract class SplicedListing implements Listing {
  /** An entry, or else why its path could not be read. */
  record Entry(
      int root, FilePath path, @Nullable FileInfo info, @Nullable TransferException failure) {}

  /** One of the other listings, with at most {@code window} entries waiting. */
  final class Feed<T> implements Listing.Events {
    private final ArrayDeque<T> waiting = new ArrayDeque<>();
    private final Function<Entry, T> onArrival;
    private final Listing listing;
    private final int batch;
    private int taken;
    private boolean listed;

    Feed(Source source, List<FilePath> roots, int depth, int window, Function<Entry, T> onArrival) {
      this.onArrival = onArrival;
      this.batch = window / 4;
      this.listing = source.list(roots, depth, this);
      open.add(listing);
      listing.request(window);
    }

    @Nullable T peek() {
      return waiting.peek();
    }

    void pop() {
      waiting.remove();
      if (++taken % batch == 0 && !listed && !closed) {
        listing.request(batch);
      }
    }

    boolean isDrained() {
      return listed && waiting.isEmpty();
    }

    @Override
    public void entry(int root, FileInfo info) {
      waiting.add(onArrival.apply(new Entry(root, info.path(), info, null)));
      wake();
    }

    @Override
    public void unreadable(int root, FilePath path, TransferException failure) {
      waiting.add(onArrival.apply(new Entry(root, path, null, failure)));
      wake();
    }

    @Override
    public void listed() {
      listed = true;
      open.remove(listing);
      wake();
    }

    @Override
    public void failed(TransferException failure) {
      open.remove(listing);
      fail(failure);
    }
  }

  private final Loop loop;
  private final Listing.Events events;
  private final List<Listing> open = new ArrayList<>();
  private long requested;
  private boolean woken;
  private boolean closed;

  SplicedListing(Loop loop, Listing.Events events) {
    this.loop = loop;
    this.events = events;
  }

  /** Emits at most one entry. Returns false if it must wait for a {@link #wake}. */
  abstract boolean step();

  final void wake() {
    if (!woken) {
      woken = true;
      loop.execute(this::drain);
    }
  }

  private void drain() {
    woken = false;
    boolean ready = true;
    while (ready && !closed && requested > 0) {
      ready = step();
    }
  }

  final void emit(Entry entry) {
    requested--;
    if (entry.info != null) {
      events.entry(entry.root, entry.info.withPath(entry.path));
    } else {
      events.unreadable(entry.root, entry.path, requireNonNull(entry.failure));
    }
  }

  /** Hands over a lookup's outcome, unless its failure is one that ends the whole listing. */
  final <T> void await(
      CompletableFuture<T> lookup, Consumer<T> done, Consumer<TransferException> failed) {
    loop.when(
        lookup,
        value -> {
          done.accept(value);
          wake();
        },
        failure -> {
          if (Coordinator.concernsAll(failure)) {
            fail(failure);
          } else {
            failed.accept(failure);
            wake();
          }
        });
  }

  final void end() {
    close();
    events.listed();
  }

  private void fail(TransferException failure) {
    if (!closed) {
      close();
      events.failed(failure);
    }
  }

  @Override
  public final void request(int entries) {
    requested += entries;
    wake();
  }

  @Override
  public final void close() {
    closed = true;
    open.forEach(Listing::close);
    open.clear();
  }
}
