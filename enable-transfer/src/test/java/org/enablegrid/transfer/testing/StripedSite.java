package org.enablegrid.transfer.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.enablegrid.internal.net.Grant;
import org.enablegrid.internal.net.SiteIdentity;
import org.enablegrid.transfer.TransferServer;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.storage.JoinedFile;
import org.enablegrid.transfer.storage.LocalStorage;
import org.enablegrid.transfer.storage.ReadableFile;
import org.enablegrid.transfer.storage.StagedFile;
import org.enablegrid.transfer.storage.Storage;

/** Real servers on loopback that share a site key, and a root unless a test says otherwise. */
public final class StripedSite implements AutoCloseable {
  public final Path root;

  private final Path directory;
  private final List<TransferServer> servers = new ArrayList<>();
  private final List<String> hosts = new ArrayList<>();
  private final List<AtomicLong> movedBytes = new ArrayList<>();
  private final List<AutoCloseable> opened = new ArrayList<>();

  private volatile CompletableFuture<Void> writable = CompletableFuture.completedFuture(null);

  public StripedSite(Path directory) throws IOException {
    this.directory = directory;
    this.root = Files.createDirectories(directory.resolve("root"));
  }

  public StripedSite withHosts(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      addHost(root, storage -> storage);
    }
    return this;
  }

  public void addHost(Path ownRoot, UnaryOperator<Storage> wrapper) throws IOException {
    Path state = Files.createDirectories(state(servers.size()));
    if (!servers.isEmpty()) {
      Files.copy(state(0).resolve("site.key"), state.resolve("site.key"));
    }
    AtomicLong moved = new AtomicLong();
    Storage storage = LocalStorage.open(Files.createDirectories(ownRoot), List.of());
    TransferServer server =
        TransferServer.builder()
            .stateDirectory(state)
            .storage(wrapper.apply(new Counting(storage, moved)))
            .bind(InetAddress.getLoopbackAddress())
            .port(0)
            .build();
    opened.addAll(List.of(server, storage));
    server.start();
    servers.add(server);
    movedBytes.add(moved);
    hosts.add("127.0.0.1:" + server.address().getPort());
  }

  private Path state(int host) {
    return directory.resolve("state" + host);
  }

  /** From now on the host is reached through a proxy. */
  public void putBehindProxy(int host, FaultyProxy.Script script) throws IOException {
    FaultyProxy proxy = new FaultyProxy(servers.get(host).address().getPort(), script);
    opened.add(0, proxy);
    hosts.set(host, "127.0.0.1:" + proxy.port());
  }

  public Site named(String name) throws IOException {
    String token = Files.readString(state(0).resolve("token"));
    return Site.of(name, hosts, () -> token);
  }

  /** With a token that does not let the servers connect out, to another site or to each other. */
  public Site namedWithoutDialling(String name) throws IOException {
    Grant.Scope all = new Grant.Scope("", EnumSet.allOf(Grant.Verb.class));
    String token =
        SiteIdentity.loadOrCreate(state(0))
            .tokens()
            .mint(new Grant("id", "guest", List.of(all), null, false))
            .secret();
    return Site.of(name, hosts, () -> token);
  }

  /** What the host has read from its storage, and written to it. */
  public long movedBytes(int host) {
    return movedBytes.get(host).get();
  }

  /** Writes to shared files are counted, but then wait. So no host takes more than its window. */
  public void holdWrites() {
    writable = new CompletableFuture<>();
  }

  public void releaseWrites() {
    writable.complete(null);
  }

  public void stop(int host) {
    servers.get(host).close();
  }

  @Override
  public void close() throws Exception {
    releaseWrites();
    for (AutoCloseable resource : opened) {
      resource.close();
    }
  }

  private final class Counting extends ForwardingStorage {
    private final AtomicLong moved;

    Counting(Storage storage, AtomicLong moved) {
      super(storage);
      this.moved = moved;
    }

    @Override
    public ReadableFile open(FilePath path) throws IOException {
      return new ForwardingReadableFile(super.open(path)) {
        @Override
        public int read(ByteBuffer into, long offset) throws IOException {
          moved.addAndGet(into.remaining());
          return super.read(into, offset);
        }
      };
    }

    @Override
    public StagedFile stage(FilePath path) throws IOException {
      return new ForwardingStagedFile(super.stage(path)) {
        @Override
        public void write(ByteBuffer from, long offset) throws IOException {
          moved.addAndGet(from.remaining());
          super.write(from, offset);
        }
      };
    }

    @Override
    public JoinedFile join(FilePath path) throws IOException {
      JoinedFile file = super.join(path);
      return new JoinedFile() {
        @Override
        public void write(ByteBuffer from, long offset) throws IOException {
          moved.addAndGet(from.remaining());
          writable.join();
          file.write(from, offset);
        }

        @Override
        public void flush() throws IOException {
          file.flush();
        }

        @Override
        public void close() throws IOException {
          file.close();
        }
      };
    }
  }
}
