package org.enablegrid.transfer.internal.remote.gridftp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import org.enablegrid.internal.net.Network;

/**
 * Connects one blocking socket, to whichever of a host's addresses answers first. Any thread may
 * close it, which closes the winner too.
 */
final class AddressRace implements Closeable {
  record Winner(Socket socket, long connectNanos) {}

  private final CompletionService<Winner> attempts;
  private final int timeoutMillis;
  private final List<Socket> sockets = new ArrayList<>();
  private boolean closed;

  AddressRace(Executor threads, int timeoutMillis) {
    this.attempts = new ExecutorCompletionService<>(threads);
    this.timeoutMillis = timeoutMillis;
  }

  /** If no address answers, throws the last failure. */
  Winner run(List<InetSocketAddress> addresses) throws IOException {
    try {
      Winner winner = firstOf(addresses);
      closeAllBut(winner.socket());
      return winner;
    } catch (InterruptedException e) {
      close();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private Winner firstOf(List<InetSocketAddress> addresses)
      throws IOException, InterruptedException {
    Iterator<InetSocketAddress> untried = addresses.iterator();
    int failures = 0;
    while (true) {
      if (untried.hasNext()) {
        start(untried.next());
      }
      Future<Winner> ended =
          untried.hasNext()
              ? attempts.poll(Network.HEAD_START_MILLIS, MILLISECONDS)
              : attempts.take();
      try {
        if (ended != null) {
          return ended.get();
        }
      } catch (ExecutionException e) {
        failures++;
        if (failures == addresses.size()) {
          throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        }
      }
    }
  }

  private synchronized void start(InetSocketAddress address) throws SocketException {
    if (closed) {
      throw new SocketException("Socket closed");
    }
    Socket socket = new Socket(Proxy.NO_PROXY);
    sockets.add(socket);
    attempts.submit(
        () -> {
          long startNanos = System.nanoTime();
          socket.connect(address, timeoutMillis);
          return new Winner(socket, System.nanoTime() - startNanos);
        });
  }

  private synchronized void closeAllBut(Socket kept) {
    sockets.stream().filter(socket -> !socket.equals(kept)).forEach(DataSockets::closeQuietly);
  }

  @Override
  public synchronized void close() {
    closed = true;
    sockets.forEach(DataSockets::closeQuietly);
  }
}
