package org.enablegrid.examples;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.enablegrid.transfer.TransferServer;
import org.enablegrid.transfer.storage.LocalStorage;
import org.enablegrid.transfer.storage.Storage;

/** A server on loopback. */
record LoopbackSite(TransferServer server, Storage storage, Path root, String tokenFile)
    implements AutoCloseable {
  static LoopbackSite start(Path directory) throws IOException {
    return start(directory, UnaryOperator.identity());
  }

  static LoopbackSite start(Path directory, UnaryOperator<Storage> wrap) throws IOException {
    Path root = Files.createDirectories(directory.resolve("root"));
    Path state = directory.resolve("state");
    Storage storage = wrap.apply(LocalStorage.open(root));
    TransferServer server =
        TransferServer.builder()
            .stateDirectory(state)
            .storage(storage)
            .bind(InetAddress.getByName("127.0.0.1"))
            .port(0)
            .build();
    server.start();
    return new LoopbackSite(server, storage, root, state + "/token");
  }

  String host() {
    return "127.0.0.1:" + server.address().getPort();
  }

  @Override
  public void close() throws IOException {
    server.close();
    storage.close();
  }
}
