package org.enablegrid.transfer.internal.serve;

import java.util.function.Function;
import java.util.function.LongSupplier;
import org.enablegrid.transfer.internal.endpoint.Listing;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/**
 * A listing that waits while its session has much unacknowledged. A client asks for entries by the
 * thousand, not knowing that each may take 8 KiB. Lives on the loop.
 */
final class PacedListing implements Listing, Listing.Events {
  /** A full window of entries with paths of up to 200 bytes never waits. */
  private static final long MAX_BACKLOG_BYTES = 4 << 20;

  private static final int ENTRIES_AHEAD = 256;

  private final LongSupplier backlogBytes;
  private final Listing.Events events;
  private final Listing listing;
  private long withheld;
  private int passedOn;

  PacedListing(
      LongSupplier backlogBytes, Listing.Events events, Function<Listing.Events, Listing> open) {
    this.backlogBytes = backlogBytes;
    this.events = events;
    this.listing = open.apply(this);
  }

  @Override
  public void request(int entries) {
    withheld += entries;
    advance();
  }

  /** Also to be called when the backlog may have shrunk. */
  void advance() {
    int entries = (int) Math.min(withheld, ENTRIES_AHEAD - passedOn);
    if (entries > 0 && backlogBytes.getAsLong() < MAX_BACKLOG_BYTES) {
      withheld -= entries;
      passedOn += entries;
      listing.request(entries);
    }
  }

  @Override
  public void close() {
    listing.close();
  }

  @Override
  public void entry(int root, FileInfo info) {
    events.entry(root, info);
    passedOn--;
    advance();
  }

  @Override
  public void unreadable(int root, FilePath path, TransferException failure) {
    events.unreadable(root, path, failure);
    passedOn--;
    advance();
  }

  @Override
  public void listed() {
    events.listed();
  }

  @Override
  public void failed(TransferException failure) {
    events.failed(failure);
  }
}
