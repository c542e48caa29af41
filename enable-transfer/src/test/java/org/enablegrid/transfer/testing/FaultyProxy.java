package org.enablegrid.transfer.testing;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Forwards loopback connections to a port, and lets a test do harm to their bytes. */
public final class FaultyProxy implements AutoCloseable {
  /** What becomes of a chunk. */
  public enum Fate {
    PASS,
    FLIP_A_BIT,
    /** This and all later bytes of the connection vanish, with both sockets left open. */
    STALL,
    CUT
  }

  /** Connections are numbered from 0, which is the first control connection. */
  public interface Script {
    Fate of(int connection, long offset, int length);
  }

  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicLong forwardedBytes = new AtomicLong();
  private final AtomicInteger faults = new AtomicInteger();
  private final Script script;

  public FaultyProxy(int toPort, Script script) throws IOException {
    this.script = script;
    spawn(
        () -> {
          for (int number = 0; ; number++) {
            Socket client = listener.accept();
            Socket server = new Socket(InetAddress.getLoopbackAddress(), toPort);
            sockets.addAll(List.of(client, server));
            if (listener.isClosed()) {
              // A blocked accept can still take a connection while the proxy closes.
              close();
            }
            int connection = number;
            spawn(() -> pump(connection, client, server));
            spawn(() -> pump(connection, server, client));
          }
        });
  }

  /** Whether a chunk holds a multiple of {@code periodBytes}, other than 0. */
  public static boolean crosses(long periodBytes, long offset, int length) {
    return offset / periodBytes != (offset + length) / periodBytes;
  }

  public int port() {
    return listener.getLocalPort();
  }

  public long forwardedBytes() {
    return forwardedBytes.get();
  }

  public int faults() {
    return faults.get();
  }

  private void pump(int connection, Socket from, Socket to) throws IOException {
    byte[] chunk = new byte[16_384];
    boolean stalled = false;
    to.setTcpNoDelay(true);
    try (from;
        to) {
      long offset = 0;
      for (int length = from.getInputStream().read(chunk);
          length > 0;
          length = from.getInputStream().read(chunk)) {
        Fate fate = stalled ? Fate.PASS : script.of(connection, offset, length);
        faults.addAndGet(fate == Fate.PASS ? 0 : 1);
        stalled |= fate == Fate.STALL;
        offset += length;
        if (fate == Fate.CUT) {
          return;
        }
        chunk[length / 2] ^= (byte) (fate == Fate.FLIP_A_BIT ? 4 : 0);
        if (!stalled) {
          forwardedBytes.addAndGet(length);
          to.getOutputStream().write(chunk, 0, length);
        }
      }
    }
  }

  private static void spawn(Closeable work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.close();
              } catch (IOException ended) {
                // A closed socket is how each of these threads ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
