package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.Adler32;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * Takes a file's blocks in order on the loop, and deals them to the threads that send. Thread-safe.
 */
final class Outbox implements BlockSender.Feed {
  /** Hears of bytes that were sent, or else kept from an earlier try. */
  interface Progress {
    void passed(long bytes, boolean kept);
  }

  private final ArrayDeque<Block> blocks = new ArrayDeque<>();
  private final Adler32 adler = new Adler32();
  private final Progress progress;
  private List<Range> held = List.of();
  private long sizeBytes;
  private long position;
  private boolean paused;
  private boolean closed;

  Outbox(long sizeBytes, Progress progress) {
    this.sizeBytes = sizeBytes;
    this.progress = progress;
  }

  synchronized void add(Block block) {
    if (closed) {
      block.release();
    } else {
      blocks.add(block);
      notifyAll();
    }
  }

  synchronized void endAt(long size) {
    sizeBytes = size;
    notifyAll();
  }

  /** Begins a transfer, which leaves out what the server holds. That is still summed. */
  synchronized void open(List<Range> atServer) {
    held = atServer;
    paused = false;
  }

  /** Ends the transfer early. */
  synchronized void pause() {
    paused = true;
    notifyAll();
  }

  @Override
  public synchronized @Nullable Range next(ByteBuffer buffer) throws IOException {
    for (Block block = awaitBlock(); block != null; block = awaitBlock()) {
      Range rest = Range.between(position, block.range().end());
      List<Range> gaps = rest.without(held);
      long keptBytes = (gaps.isEmpty() ? rest.end() : gaps.get(0).offset()) - position;
      Range piece = keptBytes > 0 ? rest.head(keptBytes) : gaps.get(0).head(buffer.remaining());
      adler.update(block.bytes(piece));
      if (keptBytes == 0) {
        buffer.put(block.bytes(piece));
      }
      position = piece.end();
      if (position == rest.end()) {
        block.markSent();
        blocks.remove().release();
      }
      if (position == sizeBytes) {
        notifyAll();
      }
      progress.passed(piece.length(), keptBytes > 0);
      if (keptBytes == 0) {
        return piece;
      }
    }
    return null;
  }

  private @Nullable Block awaitBlock() throws TransferException {
    try {
      while (!closed && !paused && blocks.isEmpty() && position < sizeBytes) {
        wait();
      }
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    }
    checkOpen();
    return paused ? null : blocks.peek();
  }

  synchronized void checkOpen() throws TransferException {
    if (closed) {
      throw Faults.cancelled();
    }
  }

  synchronized boolean awaitsSource() {
    return blocks.isEmpty() && position < sizeBytes;
  }

  synchronized long position() {
    return position;
  }

  synchronized long leftBytes() {
    return sizeBytes - position;
  }

  synchronized String adler32() {
    return HexFormat.of().toHexDigits((int) adler.getValue());
  }

  synchronized void close() {
    closed = true;
    blocks.forEach(Block::release);
    blocks.clear();
    notifyAll();
  }
}
