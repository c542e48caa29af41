package org.enablegrid.transfer.internal.remote.foreign;

import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Crc32c;
import org.enablegrid.transfer.internal.endpoint.CrcLedger;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.endpoint.SinkFile;
import org.jspecify.annotations.Nullable;

/**
 * Puts a file's blocks in order, for a protocol that writes from first byte to last. A block that
 * is early is not charged to its budget, or the budget could be spent before the block that is due
 * has been made. One that is too early is dropped, and asked for again in time. Lives on the loop.
 */
public final class OrderedBlocks {
  /** How far past the next byte blocks are held. */
  static final long HOLD_BYTES = 64 << 20;

  /** A sink's file that uses this class. */
  public interface Destination extends SinkFile {
    @Override
    default boolean isSequential() {
      return true;
    }
  }

  private final Consumer<Range> lost;
  private final TreeMap<Long, Block> early = new TreeMap<>();
  private final ArrayDeque<Block> due = new ArrayDeque<>();
  private final RangeQueue dropped = new RangeQueue();
  private final CrcLedger ledger = new CrcLedger();
  private long dueEnd;
  private boolean closed;

  /**
   * @param lost as {@link SinkFile.Events#lost}, but called from within {@link #add}
   */
  public OrderedBlocks(Consumer<Range> lost) {
    this.lost = lost;
  }

  /** Takes ownership of the block. Bytes that have come before are ignored. */
  public void add(Block block) {
    if (!closed && block.range().offset() >= dueEnd + HOLD_BYTES) {
      dropped.add(block.range());
    } else if (!closed) {
      for (Range part : ledger.addMissing(block)) {
        early.put(part.offset(), uncharged(block, part));
      }
      advance();
    }
    block.release();
  }

  private static Block uncharged(Block block, Range part) {
    ByteBuf data = (ByteBuf) block.data();
    int start = data.readerIndex() + (int) (part.offset() - block.range().offset());
    int crc = part.length() == block.range().length() ? block.crc() : Crc32c.of(block.bytes(part));
    return new Block(part, crc, data.retainedSlice(start, (int) part.length()), block.budget());
  }

  private void advance() {
    for (Block next = early.remove(dueEnd); next != null; next = early.remove(dueEnd)) {
      next.budget().take(next.range().length());
      due.add(next);
      dueEnd = next.range().end();
    }
    while (dropped.bytes() > 0 && dropped.peek().offset() < dueEnd + HOLD_BYTES / 2) {
      ledger.missing(dropped.take(HOLD_BYTES / 4)).forEach(lost);
    }
  }

  /**
   * The next block, whose data is a {@code ByteBuf} and which the caller owns; null if not here.
   */
  public @Nullable Block poll() {
    return due.poll();
  }

  /** How many bytes from the start have come without a gap. */
  public long orderedBytes() {
    return dueEnd;
  }

  /** The CRC32C of the file, once all its bytes have come. */
  public int wholeCrc() {
    return ledger.wholeCrc();
  }

  public void close() {
    closed = true;
    early.values().forEach(block -> block.data().release());
    early.clear();
    due.forEach(Block::release);
    due.clear();
  }
}
