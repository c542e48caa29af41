package org.enablegrid.transfer.internal.trial;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.internal.endpoint.Block;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.storage.ReadableFile;
import org.enablegrid.transfer.storage.StagedFile;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;

/**
 * A scratch file to write, and a file to read: one that was named, or else the scratch file. That
 * is staged and never committed, so no listing shows it. Lives on the loop.
 */
final class TrialDisk {
  static final long MOST_BYTES = 256 << 20;

  /** Reading a smaller file over and over would time system calls, not the disk. */
  private static final long LEAST_NAMED_BYTES = 1 << 20;

  /** Fixed names bound the space in use, and let a run remove what a killed one has left. */
  private static final int SCRATCH_NAMES = 4;

  private final TrialHost.Bench bench;
  private final @Nullable StagedFile scratch;
  private final @Nullable ReadableFile named;
  private final long namedBytes;
  private final @Nullable TransferException whyNoScratch;
  private CompletableFuture<?> idle = CompletableFuture.completedFuture(null);
  private long writeOffset;
  private long writtenBytes;
  private long readOffset;

  /** Blocks. */
  TrialDisk(TrialHost.Bench bench, TrialHost.Disks disks, FilePath path) throws IOException {
    this.bench = bench;
    Storage storage = disks.storage();
    disks.permit().check(path, Grant.Verb.CREATE, Grant.Verb.READ);
    FileInfo info = storage.stat(path).orElseThrow(() -> Failures.notFound(path));
    boolean isDirectory = info.kind() == FileInfo.Kind.DIRECTORY;
    boolean isReadable = info.kind() == FileInfo.Kind.FILE && info.sizeBytes() >= LEAST_NAMED_BYTES;
    this.namedBytes = isReadable ? info.sizeBytes() : 0;
    if (namedBytes > 0) {
      disks.permit().check(path, Grant.Verb.READ);
    }
    this.named = namedBytes > 0 ? storage.open(path) : null;
    StagedFile staged = null;
    TransferException failure = null;
    try {
      staged = stage(disks, isDirectory ? path : path.parent());
    } catch (IOException e) {
      if (named == null) {
        throw e;
      }
      failure = Failures.from(e);
    }
    this.scratch = staged;
    this.whyNoScratch = failure;
  }

  private static StagedFile stage(TrialHost.Disks disks, FilePath directory) throws IOException {
    for (int number = 1; ; number++) {
      FilePath path = directory.resolve(FilePath.of("egrid-doctor-" + number));
      disks.permit().check(path, Grant.Verb.CREATE);
      try {
        return disks.storage().stage(path);
      } catch (TransferException e) {
        if (e.code() != TransferException.Code.BUSY || number == SCRATCH_NAMES) {
          throw e;
        }
      }
    }
  }

  boolean canRead() {
    return named != null || writtenBytes > 0;
  }

  /** Writes all the buffers at once, wrapping round where the scratch file would grow too large. */
  CompletableFuture<?> writeAndFlush(List<ByteBuffer> buffers) {
    StagedFile file = scratch;
    if (file == null) {
      return CompletableFuture.failedFuture(requireNonNull(whyNoScratch));
    }
    List<CompletableFuture<?>> writes = new ArrayList<>();
    for (ByteBuffer buffer : buffers) {
      long offset = writeOffset + buffer.remaining() > MOST_BYTES ? 0 : writeOffset;
      writeOffset = offset + buffer.remaining();
      writtenBytes = Math.max(writtenBytes, writeOffset);
      writes.add(run(() -> file.write(buffer, offset)));
    }
    return track(allOf(writes).thenCompose(written -> run(file::flush)));
  }

  /** Reads on from the last read, wrapping round at the file's end, and keeps none of it. */
  CompletableFuture<?> read(long bytes) {
    ReadableFile file = requireNonNull(named != null ? named : scratch);
    long sizeBytes = named != null ? namedBytes : writtenBytes;
    List<CompletableFuture<?>> reads = new ArrayList<>();
    for (long left = bytes; left > 0; left -= Block.MAX_BYTES) {
      long offset = readOffset;
      int length = (int) Math.min(left, Block.MAX_BYTES);
      readOffset = (offset + length) % sizeBytes;
      reads.add(run(() -> read(file, offset, length, sizeBytes)));
    }
    return track(allOf(reads));
  }

  private void read(ReadableFile file, long offset, int length, long sizeBytes) throws IOException {
    ByteBuf memory = bench.allocator().directBuffer(length);
    try {
      ByteBuffer into = memory.nioBuffer(0, length).slice();
      while (into.hasRemaining()) {
        if (file.read(into, (offset + into.position()) % sizeBytes) < 0) {
          throw new EOFException("the file shrank while it was read");
        }
      }
    } finally {
      memory.release();
    }
  }

  /** Removes the scratch file, once no call is under way. */
  CompletableFuture<?> close() {
    return idle.handle((done, failure) -> true)
        .thenCompose(
            done ->
                run(
                    () -> {
                      try (named) {
                        if (scratch != null) {
                          scratch.abort();
                        }
                      }
                    }));
  }

  private CompletableFuture<?> track(CompletableFuture<?> work) {
    idle = CompletableFuture.allOf(idle, work);
    return work;
  }

  private interface Call {
    void run() throws IOException;
  }

  private CompletableFuture<?> run(Call call) {
    return bench
        .pool()
        .submit(
            bench.loop(),
            () -> {
              call.run();
              return true;
            });
  }

  private static CompletableFuture<Void> allOf(List<CompletableFuture<?>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
  }
}
