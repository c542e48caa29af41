package org.enablegrid.transfer.internal.engine;

import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * One origin's listing, taken up where it stopped after an outage. It lists again and passes over
 * as many entries as it has seen, which a running hash proves to be the same ones. That takes no
 * memory per entry.
 */
final class ResumedListing implements Listing.Events {
  /** A listener that may also be told to forget what it has heard. */
  interface Events extends Listing.Events {
    /** The tree changed during the outage. The listener calls {@link #start} when it is idle. */
    void changed();
  }

  private static final int REQUEST_BATCH = 256;
  private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

  private final Origin origin;
  private final int depth;
  private final Events events;
  private @Nullable Listing listing;
  private long seen;
  private long seenHash;
  private long position;
  private long hash;
  private int allowed;
  private int unrequested;

  ResumedListing(Origin origin, int depth, Events events) {
    this.origin = origin;
    this.depth = depth;
    this.events = events;
  }

  void start() {
    List<FilePath> roots = new ArrayList<>();
    origin.items().forEach(item -> roots.add(item.path()));
    position = 0;
    hash = 0;
    unrequested = 0;
    listing = origin.source().list(roots, depth, this);
    listing.request(allowed + REQUEST_BATCH);
  }

  /** Allows more entries. They are asked for in batches, which {@link #start} has made up for. */
  void allow(int entries) {
    allowed += entries;
    request(entries);
  }

  private void request(int entries) {
    unrequested += entries;
    if (listing != null && unrequested >= REQUEST_BATCH) {
      listing.request(unrequested);
      unrequested = 0;
    }
  }

  @Override
  public void entry(int root, FileInfo info) {
    if (isNew(root, info.path(), info.kind() == FileInfo.Kind.DIRECTORY)) {
      events.entry(root, info);
    }
  }

  @Override
  public void unreadable(int root, FilePath path, TransferException failure) {
    if (isNew(root, path, false)) {
      events.unreadable(root, path, failure);
    }
  }

  private boolean isNew(int root, FilePath path, boolean directory) {
    hash = (hash + 2L * root + (directory ? 2 : 1)) * HASH_MULTIPLIER;
    for (byte b : path.toBytes()) {
      hash = Long.rotateLeft((hash ^ b) * HASH_MULTIPLIER, 29);
    }
    if (++position > seen) {
      seen = position;
      seenHash = hash;
      allowed--;
      return true;
    }
    if (position == seen && hash != seenHash) {
      forget();
    } else {
      request(1);
    }
    return false;
  }

  private void forget() {
    close();
    seen = 0;
    events.changed();
  }

  @Override
  public void listed() {
    listing = null;
    if (position < seen) {
      forget();
    } else {
      events.listed();
    }
  }

  @Override
  public void failed(TransferException failure) {
    listing = null;
    events.failed(failure);
  }

  void close() {
    if (listing != null) {
      listing.close();
      listing = null;
    }
  }
}
