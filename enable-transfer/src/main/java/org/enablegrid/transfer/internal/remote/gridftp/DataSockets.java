package org.enablegrid.transfer.internal.remote.gridftp;

import java.io.Closeable;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the data connections of one session, encrypted if that was agreed. Thread-safe. */
final class DataSockets {
  private static final Logger LOG = LoggerFactory.getLogger(DataSockets.class);
  static final int SILENCE_MILLIS = 60_000;
  private static final int CONNECT_MILLIS = 15_000;
  private static final int BACKLOG = 1024;

  private final Remote remote;
  private final ControlChannel control;
  private final Features features;
  private final @Nullable DataTls tls;
  private final Executor threads;
  private final Set<Closeable> open = new HashSet<>();
  private boolean closed;

  DataSockets(
      Remote remote,
      ControlChannel control,
      Features features,
      @Nullable DataTls tls,
      Executor threads) {
    this.remote = remote;
    this.control = control;
    this.features = features;
    this.tls = tls;
    this.threads = threads;
  }

  boolean areEncrypted() {
    return tls != null;
  }

  /** Asks the server to listen: on each of its stripes, if so many can be used. */
  Command passive(boolean striped) {
    if (control.serverAddress() instanceof Inet6Address) {
      return new Command("EPSV");
    }
    return new Command(striped && features.has("SPAS") ? "SPAS" : "PASV");
  }

  /** Where the server listens, by its reply to {@link #passive}. */
  List<InetSocketAddress> addresses(Reply reply) throws IOException {
    if (reply.isRefusal()) {
      throw Faults.refused("open a data port", reply);
    }
    List<InetSocketAddress> addresses = new ArrayList<>();
    for (InetSocketAddress given : DataAddresses.parse(reply, control.serverAddress())) {
      InetSocketAddress address =
          DataAddresses.toDial(given, control.serverAddress(), features.hasBlocks());
      remote.access().guard().vet(address);
      addresses.add(address);
    }
    return addresses;
  }

  /**
   * @param bufferBytes 0 for the kernel's autotuning
   */
  Socket dial(InetSocketAddress address, int bufferBytes) throws IOException {
    Socket socket = keep(new Socket(Proxy.NO_PROXY));
    if (bufferBytes > 0) {
      socket.setSendBufferSize(bufferBytes);
      socket.setReceiveBufferSize(bufferBytes);
    }
    try {
      socket.connect(address, CONNECT_MILLIS);
    } catch (IOException e) {
      throw new TransferException(
          TransferException.Code.UNREACHABLE,
          "cannot reach data port "
              + address.getPort()
              + " of "
              + address.getHostString()
              + ": "
              + Failures.describe(e)
              + "; check the firewalls",
          e);
    }
    return socket;
  }

  /** Listens at the address by which the server knows us. */
  ServerSocket listen(int bufferBytes) throws IOException {
    ServerSocket listener = keep(new ServerSocket());
    if (bufferBytes > 0) {
      listener.setReceiveBufferSize(bufferBytes);
    }
    listener.bind(new InetSocketAddress(control.localAddress(), 0), BACKLOG);
    return listener;
  }

  Socket accept(ServerSocket listener) throws IOException {
    return keep(listener.accept());
  }

  /** Readies a new connection. A server answers a handshake only once a transfer has begun. */
  Socket secure(Socket socket, boolean dialled) throws IOException {
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(SILENCE_MILLIS);
    return tls == null ? socket : tls.secure(socket, dialled);
  }

  /** Runs on a thread of its own. */
  <T> CompletableFuture<T> start(Callable<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    threads.execute(
        () -> {
          try {
            result.complete(work.call());
          } catch (Exception | Error e) {
            result.completeExceptionally(e);
          }
        });
    return result;
  }

  static <T> T await(CompletableFuture<T> work) throws IOException {
    try {
      return work.get();
    } catch (InterruptedException e) {
      throw Failures.interrupted();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : Failures.from(e);
    }
  }

  private synchronized <T extends Closeable> T keep(T socket) throws IOException {
    if (closed) {
      socket.close();
      throw new IOException("the session is closed");
    }
    open.add(socket);
    return socket;
  }

  /** Closes those that are open, and so ends the threads that use them. */
  synchronized void drop() {
    open.forEach(DataSockets::closeQuietly);
    open.clear();
  }

  synchronized void close() {
    closed = true;
    drop();
  }

  static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      LOG.debug("Could not close {}", socket, e);
    }
  }
}
