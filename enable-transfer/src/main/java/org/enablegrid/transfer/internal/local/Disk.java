package org.enablegrid.transfer.internal.local;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.ReadableFile;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;

/** A storage, with the threads and buffers by which one transfer reaches it. */
public record Disk(
    Storage storage, Loop loop, DiskPool pool, ByteBufAllocator allocator, Oversight oversight) {
  private static final int SCAN_BYTES = 256 << 10;

  /** A client's own disk. */
  public Disk(Storage storage, Loop loop, DiskPool pool, ByteBufAllocator allocator) {
    this(storage, loop, pool, allocator, Oversight.none());
  }

  void report(Oversight.Deed deed, FilePath path, @Nullable TransferException failure) {
    oversight.witness().saw(deed, path, failure);
  }

  <T> void run(DiskPool.Task<T> task, Consumer<T> done, Consumer<TransferException> failed) {
    pool.run(loop, task, done, failed);
  }

  <T> CompletableFuture<T> submit(DiskPool.Task<T> task) {
    return pool.submit(loop, task);
  }

  /** Blocks to fill the buffer. Returns false if the file ends first. */
  static boolean fill(ReadableFile file, ByteBuffer into, long offset) throws IOException {
    int start = into.position();
    while (into.hasRemaining()) {
      if (file.read(into, offset + into.position() - start) < 0) {
        return false;
      }
    }
    return true;
  }

  /** Blocks to pass a range to the reader, piece by piece. Returns false if the file ends first. */
  boolean scan(ReadableFile file, Range range, Consumer<ByteBuffer> reader) throws IOException {
    ByteBuf buffer = allocator.directBuffer(SCAN_BYTES);
    try {
      for (Range rest = range; rest.length() > 0; rest = rest.tail(SCAN_BYTES)) {
        ByteBuffer piece = buffer.nioBuffer(0, (int) rest.head(SCAN_BYTES).length());
        if (!fill(file, piece.duplicate(), rest.offset())) {
          return false;
        }
        reader.accept(piece);
      }
      return true;
    } finally {
      buffer.release();
    }
  }

  /** Blocks to compute a range's CRC32C; empty if the file ends first. */
  OptionalInt crc(ReadableFile file, Range range) throws IOException {
    CRC32C crc = new CRC32C();
    return scan(file, range, crc::update)
        ? OptionalInt.of((int) crc.getValue())
        : OptionalInt.empty();
  }
}
