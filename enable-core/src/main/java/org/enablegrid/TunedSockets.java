package org.enablegrid;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import javax.net.ServerSocketFactory;
import javax.net.SocketFactory;
import org.enablegrid.SocketAdviser.Settings;
import org.jspecify.annotations.Nullable;

/**
 * Gives another program's sockets the buffers that their paths need, and teaches {@link Enable}
 * what they achieved. {@link TunedBootstraps} does the same for Netty.
 *
 * <p>A buffer is set only where that beats the kernel's autotuning. Advice never fails a
 * connection: without any, or after the {@code Enable} is closed, a socket is an ordinary one.
 */
public final class TunedSockets {
  private TunedSockets() {}

  /** Returns a factory whose first connection to a host waits up to ten seconds for advice. */
  public static SocketFactory factory(Enable enable) {
    return factory(enable, SocketAdviser.DEFAULT_WAIT);
  }

  /**
   * Returns a thread-safe factory of sockets that are tuned as they connect, and report when they
   * are closed. A buffer size that the program sets itself stays.
   *
   * @param wait how long a connection waits for an unknown path to be measured, up to ten minutes;
   *     never more than half of its connect timeout. A measurement that takes longer serves later
   *     connections.
   */
  public static SocketFactory factory(Enable enable, Duration wait) {
    return new Clients(new SocketAdviser(enable, wait));
  }

  /**
   * Returns a factory of listeners whose accepted sockets are tuned from what is known of each
   * caller, and report when they are closed. Callers are never probed, so nothing waits.
   */
  public static ServerSocketFactory serverFactory(Enable enable) {
    return new Servers(new SocketAdviser(enable, Duration.ZERO));
  }

  /**
   * Tunes a connected socket, such as an accepted one, from what is already known. It does not
   * wait.
   *
   * @return a meter to tell of the bytes moved, and to close with the socket
   * @throws IllegalArgumentException if the socket is not connected
   */
  public static ConnectionMeter tune(Enable enable, Socket socket) throws IOException {
    if (!socket.isConnected()) {
      throw new IllegalArgumentException(
          "the socket is not connected; connect it first, or take it from TunedSockets.factory");
    }
    SocketAdviser adviser = new SocketAdviser(enable, Duration.ZERO);
    InetAddress local = socket.getLocalAddress();
    Settings settings = adviser.known(local, socket.getInetAddress());
    if (settings.receiveBufferBytes() > 0) {
      socket.setReceiveBufferSize(settings.receiveBufferBytes());
    }
    if (settings.sendBufferBytes() > 0) {
      socket.setSendBufferSize(settings.sendBufferBytes());
    }
    return adviser.meter(local, socket.getInetAddress(), settings.sendBufferBytes(), null);
  }

  /** Tunes a connected TCP channel, as {@link #tune(Enable, Socket)} does a socket. */
  public static ConnectionMeter tune(Enable enable, SocketChannel channel) throws IOException {
    return tune(enable, channel.socket());
  }

  private static final class Clients extends SocketFactory {
    private final SocketAdviser adviser;

    Clients(SocketAdviser adviser) {
      this.adviser = adviser;
    }

    @Override
    public Socket createSocket() {
      return new TunedSocket(adviser);
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
      return createSocket(InetAddress.getByName(host), port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
      return connect(new InetSocketAddress(host, port), null);
    }

    @Override
    public Socket createSocket(String host, int port, @Nullable InetAddress local, int localPort)
        throws IOException {
      return createSocket(InetAddress.getByName(host), port, local, localPort);
    }

    @Override
    public Socket createSocket(
        InetAddress host, int port, @Nullable InetAddress local, int localPort) throws IOException {
      return connect(new InetSocketAddress(host, port), new InetSocketAddress(local, localPort));
    }

    private Socket connect(InetSocketAddress peer, @Nullable InetSocketAddress local)
        throws IOException {
      Socket socket = createSocket();
      try {
        if (local != null) {
          socket.bind(local);
        }
        socket.connect(peer);
        return socket;
      } catch (IOException e) {
        socket.close();
        throw e;
      }
    }
  }

  private static final class Servers extends ServerSocketFactory {
    private final SocketAdviser adviser;

    Servers(SocketAdviser adviser) {
      this.adviser = adviser;
    }

    /** The listener's own buffer stays unset, or every accepted socket would inherit it. */
    @Override
    public ServerSocket createServerSocket() throws IOException {
      return new ServerSocket() {
        @Override
        public Socket accept() throws IOException {
          TunedSocket socket = new TunedSocket(adviser);
          implAccept(socket);
          socket.accepted();
          return socket;
        }
      };
    }

    @Override
    public ServerSocket createServerSocket(int port) throws IOException {
      return createServerSocket(port, 0);
    }

    @Override
    public ServerSocket createServerSocket(int port, int backlog) throws IOException {
      return createServerSocket(port, backlog, null);
    }

    @Override
    public ServerSocket createServerSocket(int port, int backlog, @Nullable InetAddress local)
        throws IOException {
      InetSocketAddress address = new InetSocketAddress(local, port);
      ServerSocket listener = createServerSocket();
      try {
        listener.bind(address, backlog);
        return listener;
      } catch (IOException e) {
        listener.close();
        throw e;
      }
    }
  }
}
