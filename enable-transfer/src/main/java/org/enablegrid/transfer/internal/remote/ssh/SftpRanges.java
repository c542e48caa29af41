package org.enablegrid.transfer.internal.remote.ssh;

import io.netty.buffer.Unpooled;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.internal.remote.foreign.RangeReader;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** Fetches ranges of one version of a file, piece by piece. Lives on the loop. */
final class SftpRanges implements RangeReader {
  private final Remote remote;
  private final SftpSession session;
  private final SftpTree tree;
  private final FileInfo info;
  private @Nullable SftpFile file;
  private int fetches;

  SftpRanges(Remote remote, SftpSession session, SftpTree tree, FileInfo info) {
    this.remote = remote;
    this.session = session;
    this.tree = tree;
    this.info = info;
  }

  @Override
  public Fetch fetch(Range range, Receiver receiver) {
    if (file == null) {
      file = new SftpFile(session, info.path(), SftpRequest.OPEN_READ, SftpStorage.isLarge(info));
    }
    fetches++;
    Pieces pieces = new Pieces(file, range, receiver);
    remote.loop().execute(pieces::advance);
    return pieces;
  }

  @Override
  public CompletableFuture<?> confirm() {
    return tree.stat(info.path())
        .thenAccept(
            now -> {
              if (now.filter(found -> SftpTree.isSameVersion(found, info)).isEmpty()) {
                throw new UncheckedIOException(changed());
              }
            });
  }

  private TransferException changed() {
    return Failures.changed(remote.locate(info.path()));
  }

  private final class Pieces implements Fetch {
    private final SftpFile open;
    private final Receiver receiver;
    private final ArrayDeque<CompletableFuture<ByteBuffer>> asked = new ArrayDeque<>();
    private Range unasked;
    private long missingBytes;
    private boolean paused;
    private boolean ended;

    Pieces(SftpFile open, Range range, Receiver receiver) {
      this.open = open;
      this.receiver = receiver;
      this.unasked = range;
      this.missingBytes = range.length();
    }

    private void advance() {
      while (!ended && !paused && !asked.isEmpty() && asked.element().isDone()) {
        deliver(asked.remove());
      }
      if (ended || paused) {
        return;
      }
      // Twice a fair share, since pieces that overtake the first one wait here.
      long mostPieces = 1 + 2 * session.windowBytes() / fetches / SftpFile.PIECE_BYTES;
      while (unasked.length() > 0 && asked.size() < mostPieces) {
        Range next = unasked.head(SftpFile.PIECE_BYTES);
        unasked = unasked.tail(SftpFile.PIECE_BYTES);
        CompletableFuture<ByteBuffer> piece = open.read(next.offset(), (int) next.length());
        asked.add(piece);
        piece.whenComplete((bytes, thrown) -> remote.loop().execute(this::advance));
      }
    }

    private void deliver(CompletableFuture<ByteBuffer> piece) {
      try {
        ByteBuffer bytes = Waiting.on(piece);
        if (bytes.remaining() < Math.min(missingBytes, SftpFile.PIECE_BYTES)) {
          throw changed();
        }
        missingBytes -= bytes.remaining();
        paused = !receiver.bytes(Unpooled.wrappedBuffer(bytes));
        if (missingBytes == 0) {
          cancel();
          receiver.ended();
        }
      } catch (TransferException e) {
        cancel();
        receiver.failed(e);
      }
    }

    @Override
    public void resume() {
      paused = false;
      remote.loop().execute(this::advance);
    }

    @Override
    public void cancel() {
      if (!ended && --fetches == 0) {
        open.close();
        file = null;
      }
      ended = true;
    }
  }
}
