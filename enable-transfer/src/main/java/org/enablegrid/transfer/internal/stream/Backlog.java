package org.enablegrid.transfer.internal.stream;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.zip.CRC32C;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a stream that have been read and not yet stored, from which blocks are cut, and cut
 * again if they are lost. One thread fills it, and the loop empties it.
 */
final class Backlog {
  private static final int PAGE_BYTES = 256 << 10;

  /** Page n of the stream lies at n modulo the length. */
  private final byte[][] ring = new byte[(int) Math.max(2, Wanted.MEMORY_BYTES / PAGE_BYTES)][];

  private final ArrayDeque<byte[]> spare = new ArrayDeque<>();
  private final CRC32C crc = new CRC32C();
  private long start;
  private long end;
  private boolean closed;

  synchronized long start() {
    return start;
  }

  synchronized long end() {
    return end;
  }

  /** Of all that was ever read. For the filling thread. */
  int wholeCrc() {
    return (int) crc.getValue();
  }

  /** Blocks for room, and then reads once. Returns false at the end, or when closed. */
  boolean readFrom(InputStream in) throws IOException, InterruptedException {
    byte[] page = awaitPage();
    if (page == null) {
      return false;
    }
    int offset = (int) (end() % PAGE_BYTES);
    int count = in.read(page, offset, PAGE_BYTES - offset);
    if (count < 0) {
      return false;
    }
    crc.update(page, offset, count);
    synchronized (this) {
      end += count;
    }
    return true;
  }

  private synchronized byte @Nullable [] awaitPage() throws InterruptedException {
    while (!closed && end / PAGE_BYTES - start / PAGE_BYTES >= ring.length) {
      wait();
    }
    if (closed) {
      return null;
    }
    if (ring[slot(end)] == null) {
      ring[slot(end)] = spare.isEmpty() ? new byte[PAGE_BYTES] : spare.pop();
    }
    return ring[slot(end)];
  }

  private int slot(long offset) {
    return (int) (offset / PAGE_BYTES % ring.length);
  }

  /** The range lies between {@link #start} and {@link #end}. */
  synchronized void copy(Range range, ByteBuf into) {
    for (Range rest = range; rest.length() > 0; ) {
      int offset = (int) (rest.offset() % PAGE_BYTES);
      int count = (int) rest.head(PAGE_BYTES - offset).length();
      into.writeBytes(ring[slot(rest.offset())], offset, count);
      rest = rest.tail(count);
    }
  }

  /** Forgets this many bytes at the start. */
  synchronized void stored(long bytes) {
    long newStart = start + Math.min(bytes, end - start);
    for (; start / PAGE_BYTES < newStart / PAGE_BYTES; start += PAGE_BYTES) {
      spare.push(ring[slot(start)]);
      ring[slot(start)] = null;
    }
    start = newStart;
    notifyAll();
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }
}
