package org.enablegrid.transfer.internal.remote.ssh;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.storage.ReadableFile;

/**
 * Reads a file from first byte to last, ever further ahead while the caller keeps to that order.
 */
final class SftpReader implements ReadableFile {
  private static final int PIECE_BYTES = SftpFile.PIECE_BYTES;

  private final SftpFile file;
  private final long sizeBytes;
  private final ArrayDeque<CompletableFuture<ByteBuffer>> ahead = new ArrayDeque<>();
  private long firstPiece;
  private long piecesInOrder;

  SftpReader(SftpFile file, long sizeBytes) {
    this.file = file;
    this.sizeBytes = sizeBytes;
  }

  @Override
  public synchronized int read(ByteBuffer into, long offset) throws IOException {
    if (offset >= sizeBytes) {
      return -1;
    }
    long piece = offset / PIECE_BYTES;
    if (piece < firstPiece || piece > firstPiece + ahead.size()) {
      ahead.clear();
      piecesInOrder = 0;
      firstPiece = piece;
    }
    for (; firstPiece < piece; firstPiece++) {
      ahead.remove();
      piecesInOrder++;
    }
    long wanted = 1 + Math.min(2 * piecesInOrder, 2 * file.session.windowBytes() / PIECE_BYTES);
    for (long next = (firstPiece + ahead.size()) * PIECE_BYTES;
        ahead.size() < wanted && next < sizeBytes;
        next += PIECE_BYTES) {
      ahead.add(file.read(next, (int) Math.min(PIECE_BYTES, sizeBytes - next)));
    }
    ByteBuffer bytes = Waiting.on(ahead.element());
    int start = (int) (offset % PIECE_BYTES);
    int count = Math.min(into.remaining(), bytes.limit() - start);
    if (start >= bytes.limit()) {
      return -1;
    }
    into.put(bytes.slice(start, count));
    return count;
  }

  @Override
  public void close() {
    file.close();
  }
}
