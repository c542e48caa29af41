package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.jspecify.annotations.Nullable;

/**
 * Sends files in extended block mode, over connections to each of the server's stripes. They stay
 * open from file to file.
 */
final class BlockSender {
  /** Small enough that slow streams end together. */
  static final int PIECE_BYTES = 128 << 10;

  /** Gives out a file's bytes to the connections' threads. */
  interface Feed {
    /** Blocks. Fills the buffer from its position, at most to its limit. Null at the end. */
    @Nullable Range next(ByteBuffer buffer) throws IOException;
  }

  private final Session session;
  private final StreamPlan plan;

  /** Those of the first stripe, then those of the next. */
  private final List<CompletableFuture<Socket>> connections = new ArrayList<>();

  private final int perStripe;

  private BlockSender(Session session, StreamPlan plan) throws IOException {
    this.session = session;
    this.plan = plan;
    List<InetSocketAddress> stripes = session.listen(true, plan.bufferBytes());
    this.perStripe = Math.max(1, plan.streams() / stripes.size());
    DataSockets sockets = session.sockets;
    for (InetSocketAddress stripe : stripes) {
      for (int i = 0; i < perStripe; i++) {
        connections.add(
            sockets.start(() -> sockets.secure(sockets.dial(stripe, plan.ownBufferBytes()), true)));
      }
    }
  }

  /** That of the session's last file, if it will do. */
  static BlockSender of(Session session, StreamPlan plan) throws IOException {
    BlockSender sender =
        session.kept(BlockSender.class).filter(old -> old.plan.serves(plan)).orElse(null);
    if (sender == null) {
      sender = new BlockSender(session, plan);
      session.keep(sender);
    }
    return sender;
  }

  /** Completes when the feed has ended and every connection has said so, or when one fails. */
  CompletableFuture<?> send(Feed feed) {
    CompletableFuture<Void> sent = new CompletableFuture<>();
    CompletableFuture<?>[] streams = new CompletableFuture<?>[connections.size()];
    for (int i = 0; i < streams.length; i++) {
      CompletableFuture<Socket> connection = connections.get(i);
      // Each stripe is told once how many connections to wait for.
      BlockHeader last =
          i % perStripe == 0
              ? new BlockHeader(BlockHeader.END_OF_FILE | BlockHeader.END_OF_DATA, 0, perStripe)
              : new BlockHeader(BlockHeader.END_OF_DATA, 0, 0);
      streams[i] =
          session
              .sockets
              .start(() -> pump(feed, DataSockets.await(connection).getOutputStream(), last))
              .exceptionally(sent::completeExceptionally);
    }
    CompletableFuture.allOf(streams).thenRun(() -> sent.complete(null));
    return sent;
  }

  private static boolean pump(Feed feed, OutputStream out, BlockHeader last) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(BlockHeader.BYTES + PIECE_BYTES);
    while (true) {
      Range piece = feed.next(buffer.clear().position(BlockHeader.BYTES));
      if (piece == null) {
        out.write(last.toBytes());
        return true;
      }
      buffer.put(0, new BlockHeader(0, piece.length(), piece.offset()).toBytes());
      out.write(buffer.array(), 0, buffer.position());
    }
  }
}
