package org.enablegrid.examples;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.enablegrid.EnableServer;
import org.enablegrid.ServerSettings;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.spi.Probe;
import org.enablegrid.transfer.internal.engine.Target;

/** A test of your own for an advice server. It takes a TCP handshake's time as the round trip. */
public final class HandshakeProbe implements Probe {
  private static final String NAME = "handshake";
  private static final int TIMEOUT_MILLIS = 3000;
  private static final int HANDSHAKE_BYTES = 220;

  /** Takes a HOST:PORT that listens, and serves advice from this probe until Ctrl-C. */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length != 1) {
      throw new IllegalArgumentException("give HOST:PORT");
    }
    try (EnableServer server = monitoring(args[0]).build()) {
      server.start();
      Thread.currentThread().join();
    }
  }

  static EnableServer.Builder monitoring(String host) {
    MonitoredHost monitored = MonitoredHost.of(host).withTests(List.of(NAME));
    return EnableServer.builder()
        .probe(new HandshakeProbe())
        .settings(ServerSettings.builder().monitor(monitored).build());
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean loadsPath() {
    return false;
  }

  @Override
  public Measurement run(Target target) throws IOException {
    int port = target.port().orElseThrow(() -> new IOException("the host has no port to dial"));
    target.spend(HANDSHAKE_BYTES);
    try (Socket socket = new Socket()) {
      socket.bind(new InetSocketAddress(target.local(), 0));
      long startNanos = System.nanoTime();
      socket.connect(new InetSocketAddress(target.remote(), port), TIMEOUT_MILLIS);
      return Measurement.builder(NAME)
          .rtt(Duration.ofNanos(System.nanoTime() - startNanos))
          .build();
    }
  }
}
