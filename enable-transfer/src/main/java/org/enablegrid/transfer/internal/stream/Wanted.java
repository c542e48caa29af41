package org.enablegrid.transfer.internal.stream;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Range;

/**
 * A range that a caller waits for. Blocks fill it on the loop, from any host and in any order; the
 * caller takes it on its own thread once it has {@link #arrived}.
 */
final class Wanted {
  /** What one reader or writer may hold. It covers 2.9 Gbit/s over 180 ms. */
  static final long MEMORY_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);

  /** What a range costs at least, so that tiny ones are bounded in number too. */
  private static final int SMALLEST_CHARGE_BYTES = 4096;

  final Range range;

  /** Cancelling it withdraws the range. */
  final CompletableFuture<Void> arrived = new CompletableFuture<>();

  private final CrcLedger ledger = new CrcLedger();
  private byte[] bytes = new byte[0];

  Wanted(Range range) {
    this.range = range;
    if (range.length() == 0) {
      arrived.complete(null);
    }
  }

  static long chargeBytes(long lengthBytes) {
    return Math.max(SMALLEST_CHARGE_BYTES, lengthBytes);
  }

  /** What is still needed of a part of this range. */
  List<Range> missing(Range part) {
    return arrived.isDone() ? List.of() : ledger.missing(part);
  }

  /** Copies what the block has that is missing. */
  void fill(Block block) {
    long start = Math.max(range.offset(), block.range().offset());
    long end = Math.min(range.end(), block.range().end());
    if (start >= end) {
      return;
    }
    for (Range gap : missing(Range.between(start, end))) {
      if (bytes.length == 0) {
        bytes = new byte[(int) range.length()];
      }
      boolean whole = gap.length() == block.range().length();
      ledger.add(gap, whole ? block.crc() : Crc32c.of(block.bytes(gap)));
      block.bytes(gap).get(bytes, (int) (gap.offset() - range.offset()), (int) gap.length());
    }
    if (ledger.coveredBytes() == range.length()) {
      arrived.complete(null);
    }
  }

  /** Blocks until the bytes are there. */
  byte[] await() throws IOException {
    Waits.get(arrived);
    return bytes;
  }

  /** The CRC that the source's blocks add up to, once they are there. */
  int sourceCrc() {
    return ledger.wholeCrc();
  }
}
