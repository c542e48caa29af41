package org.enablegrid.transfer.internal.local;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.model.TransferException;

/** Walks in batches on the disk pool, as far as has been requested. */
final class LocalListing implements Listing {
  private static final int BATCH_ENTRIES = 256;

  /** On slow storage, what has been found goes out without waiting for a full batch. */
  private static final long BATCH_NANOS = 20_000_000;

  private record Batch(List<TreeWalker.Step> steps, boolean last) {}

  private final Disk disk;
  private final Handles handles;
  private final TreeWalker walker;
  private final Events events;
  private long requested;
  private boolean walking;
  private boolean closed;

  LocalListing(Disk disk, Handles handles, TreeWalker walker, Events events) {
    this.disk = disk;
    this.handles = handles;
    this.walker = walker;
    this.events = events;
    handles.opened();
  }

  @Override
  public void request(int entries) {
    requested += entries;
    advance();
  }

  private void advance() {
    if (!walking && !closed && requested > 0) {
      walking = true;
      long most = Math.min(requested, BATCH_ENTRIES);
      disk.run(() -> walk(most), this::deliver, this::fail);
    }
  }

  private Batch walk(long most) throws IOException {
    List<TreeWalker.Step> steps = new ArrayList<>();
    long startNanos = System.nanoTime();
    do {
      TreeWalker.Step step = walker.next();
      if (step == null) {
        return new Batch(steps, true);
      }
      steps.add(step);
    } while (steps.size() < most && System.nanoTime() - startNanos < BATCH_NANOS);
    return new Batch(steps, false);
  }

  private void deliver(Batch batch) {
    requested -= batch.steps.size();
    for (TreeWalker.Step step : batch.steps) {
      if (!closed) {
        step.accept(events);
      }
    }
    if (batch.last && !closed) {
      closed = true;
      events.listed();
    }
    rest();
  }

  private void fail(TransferException failure) {
    if (!closed) {
      closed = true;
      events.failed(failure);
    }
    rest();
  }

  private void rest() {
    walking = false;
    if (closed) {
      handles.close(walker);
    }
    advance();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      if (!walking) {
        handles.close(walker);
      }
    }
  }
}
