package org.enablegrid.transfer.internal.remote.gridftp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.enablegrid.transfer.internal.endpoint.Range;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/**
 * Receives files in extended block mode, in which the server dials: once for each stream of each of
 * its stripes. The connections stay open from file to file.
 *
 * <p>An encrypted connection proves whose it is. A clear one is taken only from the server's own
 * address, or from a data node that it names. Any other ends the attempt, since it may as well be a
 * node that the server does not name, whose share would never come.
 */
final class BlockReceiver {
  /** Takes the bytes of a range, on the thread of their connection, and keeps no array. */
  interface Target {
    void take(Range range, byte[] bytes) throws IOException;
  }

  /** No connection came that is known to be the server's, as happens behind NAT or a firewall. */
  static final class NotDialledException extends IOException {
    private static final long serialVersionUID = 1;

    NotDialledException(String why) {
      super(why);
    }
  }

  private static final long LEAST_DIAL_NANOS = 2_000_000_000;
  private static final int DIAL_ROUND_TRIPS = 8;
  private static final int PIECE_BYTES = 256 << 10;

  /** Only its reply is wanted. The PORT that follows takes its place. */
  private static final Command NAME_NODES = new Command("SPAS");

  private final Session session;
  private final StreamPlan plan;
  private final ServerSocket listener;
  private final Set<InetAddress> senders = ConcurrentHashMap.newKeySet();
  private List<Command> setUp;
  private volatile @Nullable InetAddress stranger;
  private volatile boolean dialled;
  private volatile Arrival arrival =
      new Arrival(
          (range, bytes) -> {
            throw new IOException("the server sent data unasked");
          });

  private BlockReceiver(Session session, StreamPlan plan) throws IOException {
    this.session = session;
    this.plan = plan;
    this.setUp = session.prepare(true, plan.bufferBytes());
    this.listener = session.sockets.listen(plan.ownBufferBytes());
    senders.add(session.control.serverAddress());
    if (!session.sockets.areEncrypted() && session.sockets.passive(true).equals(NAME_NODES)) {
      setUp.add(NAME_NODES);
    }
    setUp.add(plan.parallelism());
    setUp.add(
        DataAddresses.announce(
            List.of(new InetSocketAddress(listener.getInetAddress(), listener.getLocalPort()))));
  }

  /** That of the session's last file, if it will do. */
  static BlockReceiver of(Session session, StreamPlan plan) throws IOException {
    BlockReceiver receiver =
        session.kept(BlockReceiver.class).filter(old -> old.plan.serves(plan)).orElse(null);
    if (receiver == null) {
      receiver = new BlockReceiver(session, plan);
      session.keep(receiver);
    }
    return receiver;
  }

  /**
   * Returns when the server has reported success, and all of its connections have ended their data.
   *
   * @param held the ranges to leave out
   * @param after sent at once too; the caller reads their replies
   * @param watch called several times a second, and may throw to give up
   */
  void receive(FilePath path, List<Range> held, List<Command> after, Target target, Watch watch)
      throws IOException {
    List<Command> before = new ArrayList<>(setUp);
    if (!held.isEmpty()) {
      before.add(RangeSet.restart(held));
    }
    Command retrieve = Command.on("RETR", path);
    Arrival current = new Arrival(target);
    arrival = current;
    boolean first = !setUp.isEmpty();
    setUp = List.of();
    try {
      session.control.send(
          Stream.of(before, List.of(retrieve), after).flatMap(List::stream).toList());
      begin(before);
      if (first) {
        session.sockets.start(this::acceptAll);
      }
      follow(path, current, watch);
    } catch (IOException | RuntimeException e) {
      session.close();
      checkNoStranger();
      throw e;
    }
  }

  /** How long a server has to connect. One lost SYN fits in it. */
  static long dialNanos(long rttNanos) {
    return Math.max(LEAST_DIAL_NANOS, DIAL_ROUND_TRIPS * rttNanos);
  }

  private void begin(List<Command> sent) throws IOException {
    try {
      for (Command command : sent) {
        if (command.equals(NAME_NODES)) {
          addNodes(session.control.readFinal());
        } else {
          session.expect(List.of(command));
        }
      }
    } catch (TransferException refused) {
      throw dialled ? refused : new NotDialledException(refused.getMessage());
    }
  }

  private void addNodes(Reply stripes) throws IOException {
    if (!stripes.isRefusal()) {
      DataAddresses.parse(stripes, session.control.serverAddress())
          .forEach(node -> senders.add(node.getAddress()));
    }
  }

  private void checkNoStranger() throws NotDialledException {
    InetAddress from = stranger;
    if (from != null) {
      throw new NotDialledException("a data connection came from " + from.getHostAddress());
    }
  }

  private void follow(FilePath path, Arrival current, Watch watch) throws IOException {
    long dialByNanos = System.nanoTime() + dialNanos(session.rttNanos);
    Reply reply = null;
    while (reply == null || reply.isPreliminary()) {
      watch.look();
      checkNoStranger();
      current.checkAlive();
      if (!dialled && System.nanoTime() - dialByNanos > 0) {
        throw new NotDialledException("the server did not connect");
      }
      reply = session.control.poll(Session.POLL_MILLIS);
      if (reply == null) {
        current.checkUnbroken(session, path);
      }
    }
    if (reply.isRefusal()) {
      TransferException failure = Faults.refused("read", path, reply);
      throw dialled || Faults.concernsOneName(failure)
          ? failure
          : new NotDialledException(failure.getMessage());
    }
    while (!current.awaitEnd()) {
      watch.look();
      checkNoStranger();
      current.checkAlive();
    }
  }

  private boolean acceptAll() throws IOException {
    for (int count = 0; count < StreamPlan.MAX_CONNECTIONS; count++) {
      Socket socket = session.sockets.accept(listener);
      if (!session.sockets.areEncrypted() && !senders.contains(socket.getInetAddress())) {
        stranger = socket.getInetAddress();
        socket.close();
        return false;
      }
      dialled = true;
      session.sockets.start(() -> readAll(socket));
    }
    return true;
  }

  private boolean readAll(Socket socket) {
    try {
      InputStream in = session.sockets.secure(socket, false).getInputStream();
      byte[] buffer = new byte[PIECE_BYTES];
      for (boolean inFile = false; ; ) {
        // A connection may rest while the others work.
        socket.setSoTimeout(0);
        BlockHeader header = BlockHeader.read(in);
        if (header == null && inFile) {
          throw new EOFException("a data connection ended before its data did");
        }
        if (header == null || header.has(BlockHeader.WILL_CLOSE)) {
          session.forget(this);
        }
        if (header == null) {
          return true;
        }
        socket.setSoTimeout(DataSockets.SILENCE_MILLIS);
        arrival.take(header, in, buffer);
        inFile = !header.has(BlockHeader.END_OF_DATA);
      }
    } catch (IOException | RuntimeException | Error e) {
      arrival.fail(e);
      session.forget(this);
      return false;
    }
  }

  /**
   * One file. It has ended when as many connections have said so as its end-of-file block names.
   */
  private static final class Arrival {
    private final Target target;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private long endsAwaited = Long.MAX_VALUE;
    private long ends;
    private int blocksUnderWay;
    private long activeAtNanos = System.nanoTime();

    Arrival(Target target) {
      this.target = target;
    }

    void take(BlockHeader header, InputStream in, byte[] buffer) throws IOException {
      synchronized (this) {
        blocksUnderWay++;
      }
      for (long done = 0; done < header.lengthBytes(); done += buffer.length) {
        int length = (int) Math.min(buffer.length, header.lengthBytes() - done);
        if (in.readNBytes(buffer, 0, length) < length) {
          throw new EOFException("a data connection ended within a block");
        }
        target.take(new Range(header.offset() + done, length), buffer);
      }
      synchronized (this) {
        blocksUnderWay--;
        activeAtNanos = System.nanoTime();
        endsAwaited = header.has(BlockHeader.END_OF_FILE) ? header.offset() : endsAwaited;
        ends += header.has(BlockHeader.END_OF_DATA) ? 1 : 0;
        if (ends >= endsAwaited) {
          ended.complete(true);
        }
      }
    }

    void fail(Throwable why) {
      ended.completeExceptionally(why);
    }

    synchronized void checkAlive() throws IOException {
      if (blocksUnderWay == 0
          && System.nanoTime() - activeAtNanos > MILLISECONDS.toNanos(DataSockets.SILENCE_MILLIS)) {
        throw new SocketTimeoutException("the server stopped sending");
      }
    }

    /** A server that broke off says why a moment later. */
    void checkUnbroken(Session session, FilePath path) throws IOException {
      if (ended.isCompletedExceptionally()) {
        session.checkForRefusal(reply -> Faults.refused("read", path, reply));
        DataSockets.await(ended);
      }
    }

    boolean awaitEnd() throws IOException {
      return DataSockets.await(
          ended.copy().completeOnTimeout(false, Session.POLL_MILLIS, MILLISECONDS));
    }
  }
}
