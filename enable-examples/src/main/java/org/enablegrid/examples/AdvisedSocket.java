package org.enablegrid.examples;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.enablegrid.Enable;
import org.enablegrid.model.Advice;

/** Asks for advice on a path, applies it to a socket of its own, and saves what the peer sends. */
public final class AdvisedSocket {
  private AdvisedSocket() {}

  /** Takes a host, a port and a local file. */
  public static void main(String[] args) throws IOException {
    if (args.length != 3) {
      throw new IllegalArgumentException("give HOST PORT FILE");
    }
    try (Enable enable = Enable.create();
        Socket socket = connect(enable, args[0], Integer.parseInt(args[1]))) {
      Files.copy(socket.getInputStream(), Path.of(args[2]));
    }
  }

  static Socket connect(Enable enable, String host, int port) throws IOException {
    Advice advice = enable.advise(host);
    System.out.println(advice.reason());

    Socket socket = new Socket();
    try {
      // 0 means that autotuning does better, and setting any size would turn that off.
      if (advice.bufferBytes() > 0) {
        socket.setReceiveBufferSize(advice.bufferBytes());
      }
      // The handshake fixes the window's scale, so the buffer comes first.
      socket.connect(new InetSocketAddress(host, port));
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }
}
