package org.enablegrid.transfer.internal.stream;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Range;

/**
 * The consecutive chunks fetched for a reader, from its position on. It keeps four times as much
 * ahead as the reader has taken since it last went elsewhere: nothing for scattered reads, and 32
 * MiB after four round trips of reading on. One thread at a time.
 */
final class ReadAhead {
  private static final int SMALLEST_CHUNK_BYTES = 64 << 10;
  private static final int AHEAD_PER_BYTE_TAKEN = 4;

  private final Fetcher fetcher;
  private final long sizeBytes;
  private final ArrayDeque<Wanted> chunks = new ArrayDeque<>();
  private long askedUpTo;
  private long runBytes;

  ReadAhead(Fetcher fetcher, long sizeBytes) {
    this.fetcher = fetcher;
    this.sizeBytes = sizeBytes;
  }

  /** The chunk that holds this position, which may not have arrived yet. */
  Wanted chunkAt(long position, long neededBytes) {
    long heldFrom = chunks.isEmpty() ? askedUpTo : chunks.element().range.offset();
    if (position < heldFrom || position > askedUpTo) {
      restartAt(position);
    }
    List<Wanted> passed = new ArrayList<>(0);
    while (!chunks.isEmpty() && chunks.element().range.end() <= position) {
      passed.add(chunks.remove());
    }
    fetcher.withdraw(passed);

    askUpTo(position, neededBytes);
    return chunks.element();
  }

  /** After a failure, so that the next read tries again. */
  void forget() {
    restartAt(askedUpTo);
  }

  private void restartAt(long position) {
    fetcher.withdraw(chunks);
    chunks.clear();
    askedUpTo = position;
    runBytes = 0;
  }

  private void askUpTo(long position, long neededBytes) {
    long spanBytes =
        Math.min(
            Wanted.MEMORY_BYTES - 2L * Block.MAX_BYTES,
            neededBytes + AHEAD_PER_BYTE_TAKEN * runBytes);
    long chunkBytes = Math.max(SMALLEST_CHUNK_BYTES, Math.min(Block.MAX_BYTES, spanBytes / 4));
    boolean awaited = chunks.isEmpty();
    List<Wanted> asked = new ArrayList<>(0);
    while (askedUpTo < sizeBytes && askedUpTo - position < Math.max(1, spanBytes)) {
      Wanted chunk = new Wanted(Range.between(askedUpTo, sizeBytes).head(chunkBytes));
      asked.add(chunk);
      askedUpTo = chunk.range.end();
    }
    chunks.addAll(asked);
    if (!asked.isEmpty()) {
      fetcher.submit(asked, awaited);
    }
  }

  void taken(long bytes) {
    runBytes = Math.min(Wanted.MEMORY_BYTES, runBytes + bytes);
  }
}
