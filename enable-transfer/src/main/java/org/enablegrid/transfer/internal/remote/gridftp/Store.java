package org.enablegrid.transfer.internal.remote.gridftp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FileInfo;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;

/** Sends what an outbox gives to a part: in extended block mode, or else as one stream. */
final class Store {
  private final Server server;
  private final Session session;
  private final Parts.Part part;
  private final FilePath target;
  private final Outbox outbox;

  Store(Server server, Session session, Parts.Part part, FilePath target, Outbox outbox) {
    this.server = server;
    this.session = session;
    this.part = part;
    this.target = target;
    this.outbox = outbox;
  }

  /** The commands that store a part, or the rest of it. */
  static List<Command> commands(Parts.Part part) throws TransferException {
    Command store = Command.on("STOR", part.path);
    part.exists = true;
    return part.held.isEmpty()
        ? List.of(store)
        : List.of(RangeSet.restart(part.held.ranges()), store);
  }

  void run() throws IOException {
    try {
      if (session.features.hasBlocks()) {
        do {
          sendBlocks();
        } while (outbox.leftBytes() > 0);
      } else {
        sendStream();
      }
    } catch (IOException | RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private void sendBlocks() throws IOException {
    StreamPlan plan = server.plan(outbox.leftBytes());
    BlockSender sender = BlockSender.of(session, plan);
    List<Command> commands = commands(part);
    outbox.open(part.held.ranges());
    session.control.send(commands);
    CompletableFuture<?> sent = sender.send(outbox);
    session.expect(commands.subList(0, commands.size() - 1));
    WindowGauge gauge = new WindowGauge(session.rttNanos, plan.streams());
    follow(
        sent,
        () -> {
          if (server.widens(gauge, outbox.position(), outbox.leftBytes())) {
            outbox.pause();
          }
        });
    part.held.add(new Range(0, outbox.position()));
  }

  /** A stream has no gaps, so a part's size is its restart marker. */
  private void sendStream() throws IOException {
    boolean resumes = part.exists && session.features.has("REST");
    long heldBytes =
        resumes ? new FileTree(session).stat(part.path).map(FileInfo::sizeBytes).orElse(0L) : 0;
    Command store = Command.on("STOR", part.path);
    server.show(
        Math.max(1, Math.min(server.sessions.busy(), server.openFiles.get())),
        0,
        "FTP uploads a file over one stream");
    outbox.open(List.of(new Range(0, heldBytes)));
    part.exists = true;
    Socket socket =
        session.beginStream(
            heldBytes > 0 ? List.of(new Command("REST " + heldBytes), store) : List.of(store),
            server.tuner.bufferBytes().join(),
            this::refusal);
    follow(session.sockets.start(() -> pump(socket)), () -> {});
    session.sockets.drop();
  }

  private boolean pump(Socket socket) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(BlockSender.PIECE_BYTES);
    while (outbox.next(buffer.clear()) != null) {
      socket.getOutputStream().write(buffer.array(), 0, buffer.position());
    }
    socket.close();
    return true;
  }

  private void follow(CompletableFuture<?> sent, Watch watch) throws IOException {
    UploadTimer timer =
        new UploadTimer(outbox, part.held, session.features.hasBlocks(), System.nanoTime());
    Reply reply = null;
    while (reply == null || reply.isPreliminary()) {
      outbox.checkOpen();
      timer.check(sent.isDone(), reply, System.nanoTime());
      watch.look();
      reply = session.control.poll(Session.POLL_MILLIS);
      if (reply != null && reply.code() == RangeSet.MARKER) {
        part.held.addMarker(reply);
      }
      if (reply == null && sent.isCompletedExceptionally()) {
        session.checkForRefusal(this::refusal);
        DataSockets.await(sent);
      }
    }
    if (reply.isRefusal()) {
      throw refusal(reply);
    }
    DataSockets.await(sent.orTimeout(DataSockets.SILENCE_MILLIS, MILLISECONDS));
  }

  private TransferException refusal(Reply reply) {
    return Faults.refused("write", target, reply);
  }
}
