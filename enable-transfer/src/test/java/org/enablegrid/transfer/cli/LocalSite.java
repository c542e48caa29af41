package org.enablegrid.transfer.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.enablegrid.transfer.TransferServer;

/** A server on loopback, and a client's home that knows it as {@code lab}. */
record LocalSite(TransferServer server, Path root, Path token, Path home) implements AutoCloseable {
  static LocalSite start(Path directory) throws IOException {
    Path root = Files.createDirectory(directory.resolve("root"));
    Path state = directory.resolve("server");
    TransferServer server =
        TransferServer.builder()
            .stateDirectory(state)
            .root(root)
            .bind(InetAddress.getByName("127.0.0.1"))
            .port(0)
            .build();
    server.start();
    LocalSite site = new LocalSite(server, root, state.resolve("token"), directory.resolve("home"));
    site.egrid("site", "add", "lab", site.host(), "--token-file", "server/token").succeeds();
    return site;
  }

  String host() {
    return "127.0.0.1:" + server.address().getPort();
  }

  Run egrid(String... words) {
    return Run.of(home, words);
  }

  @Override
  public void close() {
    server.close();
  }
}
