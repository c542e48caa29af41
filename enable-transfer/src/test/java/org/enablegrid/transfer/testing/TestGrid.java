package org.enablegrid.transfer.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.transfer.TransferClient;
import org.enablegrid.transfer.TransferServer;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.TransferResult;

/** Several real servers on loopback, each a site of its own, and a client that knows them all. */
public final class TestGrid implements AutoCloseable {
  private final Path directory;
  private final Map<String, TestSite> servers = new LinkedHashMap<>();
  private final Map<String, Site> sites = new HashMap<>();
  private final List<TransferClient> clients = new ArrayList<>();

  public TestGrid(Path directory, String... names) throws IOException {
    this.directory = directory;
    for (String name : names) {
      add(name, builder -> {});
    }
  }

  public TestSite add(String name, Consumer<TransferServer.Builder> options) throws IOException {
    TestSite server = new TestSite(directory.resolve(name), options);
    servers.put(name, server);
    reach(name, server.port(), server.token());
    return server;
  }

  /** Later clients know the site by this port and token. */
  public void reach(String name, int port, String token) {
    sites.put(name, Site.of(name, "127.0.0.1:" + port, token));
  }

  /** Later clients hold a token for everything under a path, with or without the right to dial. */
  public void restrict(String name, String path, boolean dialOut) throws IOException {
    Grant.Scope scope = new Grant.Scope(path, EnumSet.allOf(Grant.Verb.class));
    reach(
        name,
        site(name).port(),
        site(name).mint(new Grant("id", "guest", List.of(scope), null, dialOut)));
  }

  public TestSite site(String name) {
    return servers.get(name);
  }

  /** Where {@code SITE:path} lies. */
  public Path path(String location) {
    Location parsed = Location.parse(location);
    return site(parsed.site().orElseThrow()).root.resolve(parsed.sitePath().toString());
  }

  public TransferClient client() {
    TransferClient.Builder builder = TransferClient.builder();
    sites.values().forEach(builder::site);
    clients.add(builder.build());
    return clients.get(clients.size() - 1);
  }

  public TransferResult run(TransferRequest request) {
    return client().start(request).result().join();
  }

  public static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(10);
    }
  }

  @Override
  public void close() throws Exception {
    clients.forEach(TransferClient::close);
    for (TestSite server : servers.values()) {
      server.close();
    }
  }
}
