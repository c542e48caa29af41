package org.enablegrid.transfer.internal.local;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.enablegrid.transfer.internal.endpoint.Zeros;
import org.enablegrid.transfer.storage.ReadableFile;
import org.enablegrid.transfer.storage.StagedFile;

/** Writes to a staged file, and leaves holes in place of whole pages of zeros. Blocks. */
final class SparseWriter {
  private final StagedFile file;

  /** Below this, an earlier owner may have left something other than zeros. */
  private final long inheritedBytes;

  SparseWriter(StagedFile file) throws IOException {
    this.file = file;
    this.inheritedBytes = file.sizeBytes();
  }

  void write(ByteBuffer bytes, long offset) throws IOException {
    int first = bytes.position();
    int runStart = first;
    boolean inHole = false;
    for (int start = first, end; start < bytes.limit(); start = end) {
      int toPageEnd = Zeros.PAGE_BYTES - (int) ((offset + start - first) % Zeros.PAGE_BYTES);
      end = Math.min(bytes.limit(), start + toPageEnd);
      boolean zeros = Zeros.isAllZeros(bytes, start, end);
      if (zeros != inHole) {
        writeRun(bytes.slice(runStart, start - runStart), offset + runStart - first, inHole);
        runStart = start;
        inHole = zeros;
      }
    }
    writeRun(bytes.slice(runStart, bytes.limit() - runStart), offset + runStart - first, inHole);
  }

  private void writeRun(ByteBuffer run, long offset, boolean zeros) throws IOException {
    if (run.hasRemaining() && !(zeros && holdsZeros(offset, run.remaining()))) {
      file.write(run, offset);
    }
  }

  private boolean holdsZeros(long offset, int length) throws IOException {
    if (offset >= inheritedBytes) {
      return true;
    }
    ByteBuffer held = ByteBuffer.allocate(length);
    Disk.fill(file, held, offset);
    return Zeros.isAllZeros(held.clear());
  }

  /** Reads a staged file as it will be once it has its size: a hole at its end reads as zeros. */
  static ReadableFile padded(ReadableFile staged) {
    return new ReadableFile() {
      @Override
      public int read(ByteBuffer into, long offset) throws IOException {
        int count = staged.read(into, offset);
        if (count >= 0) {
          return count;
        }
        int missing = into.remaining();
        into.put(new byte[missing]);
        return missing;
      }

      @Override
      public void close() {}
    };
  }
}
