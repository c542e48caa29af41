package org.enablegrid.transfer.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.enablegrid.EnableServer;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.SiteIdentity;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.TransferServer;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.storage.LocalStorage;
import org.enablegrid.transfer.storage.Storage;

/** A real server on loopback, named {@code site}, with a root and a local directory beside it. */
public final class TestSite implements AutoCloseable {
  public final Path root;
  public final Path local;
  public final Path state;

  private final Consumer<TransferServer.Builder> options;
  private final List<AutoCloseable> opened = new ArrayList<>();
  private final int port;
  private TransferServer server;

  public TestSite(Path directory) throws IOException {
    this(directory, builder -> {});
  }

  public TestSite(Path directory, Consumer<TransferServer.Builder> options) throws IOException {
    this.root = Files.createDirectories(directory.resolve("root"));
    this.local = Files.createDirectories(directory.resolve("local"));
    this.state = root.resolve(".state");
    this.options = options;
    this.port = reservePort();
    start();
  }

  /** Bound without listening, so that no other process is given the port while the site is down. */
  private int reservePort() throws IOException {
    Socket holder = new Socket();
    opened.add(holder);
    holder.setReuseAddress(true);
    holder.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return holder.getLocalPort();
  }

  /** A site whose root is seen through a wrapper, which can inject faults. */
  public static TestSite wrapping(Path directory, UnaryOperator<Storage> wrapper)
      throws IOException {
    Storage storage =
        LocalStorage.open(Files.createDirectories(directory.resolve("root")), List.of());
    TestSite site = new TestSite(directory, builder -> builder.storage(wrapper.apply(storage)));
    site.opened.add(storage);
    return site;
  }

  public void start() throws IOException {
    TransferServer.Builder builder =
        TransferServer.builder()
            .stateDirectory(state)
            .root(root)
            .bind(InetAddress.getLoopbackAddress())
            .port(port);
    options.accept(builder);
    server = builder.build();
    server.start();
  }

  public boolean drain(Duration limit) throws InterruptedException {
    return server.drain(limit);
  }

  public void stop() {
    server.close();
  }

  public EnableServer advice() {
    return server.adviceServer();
  }

  public int port() {
    return port;
  }

  public String token() throws IOException {
    return Files.readString(state.resolve("token"));
  }

  public String mint(Grant grant) throws IOException {
    return SiteIdentity.loadOrCreate(state).tokens().mint(grant).secret();
  }

  public TransferClient client() throws IOException {
    return client(port, token());
  }

  /** The client is closed with the site. */
  public TransferClient client(int viaPort, String token) {
    TransferClient client =
        TransferClient.builder().site(Site.of("site", "127.0.0.1:" + viaPort, token)).build();
    opened.add(0, client);
    return client;
  }

  public Location here(String path) {
    return Location.parse(local + "/" + path);
  }

  public static Location there(String path) {
    return Location.parse("site:" + path);
  }

  @Override
  public void close() throws Exception {
    stop();
    for (AutoCloseable resource : opened) {
      resource.close();
    }
  }
}
