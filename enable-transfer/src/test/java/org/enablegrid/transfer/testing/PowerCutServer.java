package org.enablegrid.transfer.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.enablegrid.transfer.TransferServer;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.storage.LocalStorage;

/**
 * A server on a {@link PowerCutStorage}, for the testbed's fault campaign. It loses power when its
 * input ends. Its arguments are the root, a seed, and whether unflushed names are lost.
 */
public final class PowerCutServer {
  private PowerCutServer() {}

  public static void main(String[] args) throws IOException {
    Path root = Path.of(args[0]);
    PowerCutStorage storage =
        new PowerCutStorage(LocalStorage.open(root, List.of()), root, Long.parseLong(args[1]));
    TransferServer.builder()
        .stateDirectory(Path.of(System.getenv("EGRID_HOME")))
        .trust(Credentials.none().withCaFile(Path.of(System.getenv("SSL_CERT_FILE"))))
        .storage(storage)
        .build()
        .start();
    System.out.println("now serving " + root);
    System.in.readAllBytes();
    synchronized (storage) {
      storage.cut(Boolean.parseBoolean(args[2]));
      Runtime.getRuntime().halt(0);
    }
  }
}
