package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * A control connection that is logged in, with the data connections that its last transfer left.
 * One thread uses it at a time, and any may close it.
 */
final class Session implements Closeable {
  /** How often a thread that waits for a reply looks at the data connections. */
  static final int POLL_MILLIS = 100;

  final ControlChannel control;
  final Features features;
  final DataSockets sockets;
  final long rttNanos;
  private final boolean lacksEncryption;
  private boolean inBlockMode;
  private boolean hasSetBuffer;
  private final AtomicReference<@Nullable Object> kept = new AtomicReference<>();
  private volatile boolean closed;

  /**
   * @param lacksEncryption whether files must be encrypted, and the server cannot do that
   */
  Session(
      ControlChannel control,
      Features features,
      DataSockets sockets,
      long rttNanos,
      boolean lacksEncryption) {
    this.control = control;
    this.features = features;
    this.sockets = sockets;
    this.rttNanos = rttNanos;
    this.lacksEncryption = lacksEncryption;
  }

  void checkMayCarryFiles() throws TransferException {
    if (lacksEncryption) {
      throw new TransferException(
          TransferException.Code.INCOMPATIBLE,
          "the server cannot encrypt data connections; use its https:// door, or allow clear data with --no-encrypt");
    }
  }

  /** Drops the data connections, and gives the commands that must precede new ones. */
  List<Command> prepare(boolean blocks, int bufferBytes) {
    sockets.drop();
    kept.set(null);
    List<Command> commands = new ArrayList<>();
    if (blocks != inBlockMode) {
      commands.add(new Command(blocks ? "MODE E" : "MODE S"));
    }
    if (features.hasBlocks() && (bufferBytes > 0 || hasSetBuffer)) {
      commands.add(new Command("SBUF " + bufferBytes));
    }
    inBlockMode = blocks;
    hasSetBuffer = bufferBytes > 0;
    return commands;
  }

  /** Has the server listen for new data connections, and returns where it does. */
  List<InetSocketAddress> listen(boolean blocks, int bufferBytes) throws IOException {
    List<Command> commands = prepare(blocks, bufferBytes);
    control.send(Stream.concat(commands.stream(), Stream.of(sockets.passive(blocks))).toList());
    expect(commands);
    return sockets.addresses(control.readFinal());
  }

  /** Reads the replies to commands that have been sent. Only a buffer's size may be refused. */
  void expect(List<Command> sent) throws IOException {
    for (Command command : sent) {
      Reply reply = control.readFinal();
      if (reply.isRefusal() && !command.line().startsWith("SBUF")) {
        close();
        throw Faults.refused("obey " + command, reply);
      }
    }
  }

  /** In extended block mode, connections outlast a transfer. */
  void keep(Object connections) {
    kept.set(connections);
  }

  /** From any thread, once the server has closed one of them. */
  void forget(Object connections) {
    kept.compareAndSet(connections, null);
  }

  <T> Optional<T> kept(Class<T> kind) {
    return Optional.ofNullable(kept.get()).filter(kind::isInstance).map(kind::cast);
  }

  /**
   * Begins a transfer in stream mode, over a connection that we dial. {@link #endStream} ends it.
   *
   * @param commands the last one moves the data
   */
  Socket beginStream(
      List<Command> commands, int bufferBytes, Function<Reply, TransferException> refusal)
      throws IOException {
    Socket socket = sockets.dial(listen(false, bufferBytes).get(0), bufferBytes);
    control.send(commands);
    CompletableFuture<Socket> ready = sockets.start(() -> sockets.secure(socket, true));
    expect(commands.subList(0, commands.size() - 1));
    Reply reply = control.read();
    if (!reply.isPreliminary()) {
      sockets.drop();
      throw refusal.apply(reply);
    }
    return DataSockets.await(ready);
  }

  /** Only the server's reply tells a whole stream from one that was cut. */
  Reply endStream() throws IOException {
    sockets.drop();
    return control.readFinal();
  }

  /** After a data connection has failed, throws the server's reason if that comes soon. */
  void checkForRefusal(Function<Reply, TransferException> refusal) throws IOException {
    int patienceMillis = POLL_MILLIS + (int) (2 * rttNanos / 1_000_000);
    Reply reply = control.poll(patienceMillis);
    while (reply != null && reply.isPreliminary()) {
      reply = control.poll(patienceMillis);
    }
    if (reply != null && reply.isRefusal()) {
      throw refusal.apply(reply);
    }
  }

  /** The final reply to a command that may take as long as a file is large. */
  Reply readPatiently() throws IOException {
    Reply reply = null;
    while (reply == null || reply.isPreliminary()) {
      reply = control.poll(DataSockets.SILENCE_MILLIS);
    }
    return reply;
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    closed = true;
    // The server must not take the end of a stream for the end of its file.
    DataSockets.closeQuietly(control);
    sockets.close();
  }
}
