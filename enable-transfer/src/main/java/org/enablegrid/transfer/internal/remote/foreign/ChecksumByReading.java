package org.enablegrid.transfer.internal.remote.foreign;

import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.Source;
import org.enablegrid.transfer.internal.endpoint.SourceFile;
import org.enablegrid.transfer.model.ChecksumAlgorithm;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.TransferException;

/** Computes a checksum that a server will not, by reading the file from it. Lives on the loop. */
public final class ChecksumByReading implements SourceFile.Events {
  /** Asked for at a time, so that nothing is too early to be held. */
  private static final long WINDOW_BYTES = OrderedBlocks.HOLD_BYTES / 2;

  private final CompletableFuture<String> result = new CompletableFuture<>();
  private final OrderedBlocks blocks = new OrderedBlocks(this::read);
  private final Checksummer checksum;
  private final long sizeBytes;
  private final SourceFile file;
  private long askedBytes;
  private boolean sealed;

  private ChecksumByReading(Source source, FileInfo info, ChecksumAlgorithm algorithm) {
    this.checksum = new Checksummer(algorithm);
    this.sizeBytes = info.sizeBytes();
    this.file = source.read(info, this);
  }

  /** On the loop. Cancelling the result there stops the reading. */
  public static CompletableFuture<String> of(
      Source source, FileInfo file, ChecksumAlgorithm algorithm) {
    ChecksumByReading reading = new ChecksumByReading(source, file, algorithm);
    reading.result.whenComplete((checksum, failure) -> reading.close());
    reading.advance();
    return reading.result;
  }

  private void read(Range range) {
    file.read(range);
  }

  @Override
  public void block(Block block) {
    blocks.add(block);
    for (Block next = blocks.poll(); next != null; next = blocks.poll()) {
      checksum.update(next.bytes(next.range()));
      next.release();
    }
    advance();
  }

  private void advance() {
    boolean seekable = !(file instanceof RangedFile ranged) || ranged.isSeekable();
    if (askedBytes < sizeBytes
        && (!seekable || askedBytes - blocks.orderedBytes() < WINDOW_BYTES)) {
      Range next =
          Range.between(askedBytes, sizeBytes).head(seekable ? WINDOW_BYTES : Long.MAX_VALUE);
      askedBytes = next.end();
      read(next);
    } else if (sealed && blocks.orderedBytes() == sizeBytes) {
      result.complete(checksum.result());
    }
  }

  @Override
  public void digested(Range range, int crc) {}

  @Override
  public void sealed(int wholeCrc) {
    sealed = true;
    advance();
  }

  @Override
  public void failed(TransferException failure) {
    result.completeExceptionally(failure);
  }

  private void close() {
    file.close();
    blocks.close();
  }
}
