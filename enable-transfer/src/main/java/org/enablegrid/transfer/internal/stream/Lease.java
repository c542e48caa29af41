package org.enablegrid.transfer.internal.stream;

import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * Some pieces asked of one host, on a handle of their own. A host serves its handles in the order
 * opened, and closing one withdraws just its pieces. Lives on the loop.
 */
final class Lease implements SourceFile.Events {
  /** A part of what a caller wants. */
  record Piece(Wanted wanted, Range range) {
    List<Range> missing() {
      return wanted.missing(range);
    }
  }

  interface Events {
    void progressed(Lease lease);

    void failed(Lease lease, TransferException failure);
  }

  final Stripe stripe;
  final List<Piece> pieces;
  final long startNanos = System.nanoTime();

  /** The same pieces, asked of another host because the first was late. */
  @Nullable Lease twin;

  private final Events events;
  private final SourceFile handle;
  private final long askedOfStripeBytes;
  private long chargeBytes;
  private boolean heardFrom;

  Lease(Loop loop, Stripe stripe, FileInfo file, List<Piece> pieces, Events events) {
    this.stripe = stripe;
    this.pieces = pieces;
    this.events = events;
    this.handle = stripe.open(loop, file, this);
    for (Piece piece : pieces) {
      for (Range gap : piece.missing()) {
        handle.read(gap);
        chargeBytes += Wanted.chargeBytes(gap.length());
      }
    }
    stripe.leasedBytes += chargeBytes;
    this.askedOfStripeBytes = stripe.leasedBytes;
  }

  /** Whether each piece has arrived, from anywhere, or is no longer wanted. */
  boolean isSettled() {
    return pieces.stream().allMatch(piece -> piece.missing().isEmpty());
  }

  boolean wasHeardFrom() {
    return heardFrom;
  }

  /** Tells its host's window how long it took. */
  void answered() {
    stripe.answered(askedOfStripeBytes, System.nanoTime() - startNanos);
  }

  void close() {
    handle.close();
    stripe.leasedBytes -= chargeBytes;
    if (twin != null) {
      twin.twin = null;
    }
  }

  @Override
  public void block(Block block) {
    heardFrom = true;
    try {
      pieces.forEach(piece -> piece.wanted.fill(piece.range, block));
    } finally {
      block.release();
    }
    events.progressed(this);
  }

  @Override
  public void digested(Range range, int crc) {}

  @Override
  public void sealed(int wholeCrc) {}

  @Override
  public void failed(TransferException failure) {
    events.failed(this, failure);
  }
}
