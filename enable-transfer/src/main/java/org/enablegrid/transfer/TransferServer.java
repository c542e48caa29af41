package org.enablegrid.transfer;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.enablegrid.EnableServer;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.Listener;
import org.enablegrid.model.Subnet;
import org.enablegrid.transfer.internal.activity.Activities;
import org.enablegrid.transfer.internal.activity.Activity;
import org.enablegrid.transfer.internal.catalog.CatalogUrl;
import org.enablegrid.transfer.internal.dav.Bearers;
import org.enablegrid.transfer.internal.dav.WebDav;
import org.enablegrid.transfer.internal.meter.MicrometerTransferMeters;
import org.enablegrid.transfer.internal.meter.PrometheusExport;
import org.enablegrid.transfer.internal.meter.ReplicaMeters;
import org.enablegrid.transfer.internal.meter.TransferMeters;
import org.enablegrid.transfer.internal.monitor.Monitor;
import org.enablegrid.transfer.internal.names.Modes;
import org.enablegrid.transfer.internal.overview.CatalogWatch;
import org.enablegrid.transfer.internal.overview.ReplicasSection;
import org.enablegrid.transfer.internal.serve.DialPolicy;
import org.enablegrid.transfer.internal.serve.Guards;
import org.enablegrid.transfer.internal.serve.Serving;
import org.enablegrid.transfer.internal.serve.Sessions;
import org.enablegrid.transfer.internal.serve.Sweeper;
import org.enablegrid.transfer.internal.sweep.Sweepable;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.model.ServerGuards;
import org.enablegrid.transfer.model.TokenIssuer;
import org.enablegrid.transfer.storage.LocalStorage;
import org.enablegrid.transfer.storage.Storage;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Serves a directory to the holders of its site's tokens, and gives advice, on one port.
 * Thread-safe.
 */
public final class TransferServer implements AutoCloseable {
  private final Path stateDirectory;
  private final @Nullable Path root;
  private final @Nullable Storage callersStorage;
  private final @Nullable Executor executor;
  private final OptionalInt fileMode;
  private final OptionalInt directoryMode;
  private final List<String> congestionControls;
  private final int maxBufferBytes;
  private final Duration keepAbandoned;
  private final DialPolicy dialPolicy;
  private final Credentials authorities;
  private final List<TokenIssuer> issuers;
  private final Guards guards;
  private final EnableServer advice;
  private final @Nullable PrometheusExport export = exportIfPresent();
  private final Activities activities;
  private final @Nullable MeterRegistry registry;
  private final @Nullable CatalogUrl catalog;

  /** What {@link #start} has opened, the last first. */
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  private volatile @Nullable Sessions running;
  private boolean started;

  private TransferServer(Builder builder, Path stateDirectory) {
    this.stateDirectory = stateDirectory;
    this.root = builder.root;
    this.callersStorage = builder.storage;
    this.executor = builder.executor;
    this.fileMode = builder.fileMode;
    this.directoryMode = builder.directoryMode;
    this.congestionControls = builder.congestionControls;
    this.maxBufferBytes = builder.maxBufferBytes;
    this.keepAbandoned = builder.keepAbandoned;
    this.authorities = builder.authorities;
    this.guards = Guards.of(builder.guards, builder.auditLog);
    this.issuers = List.copyOf(builder.issuers.values());
    this.dialPolicy = new DialPolicy(builder.dialNetworks, InetAddress::getAllByName);
    this.catalog = builder.catalog;
    this.registry = export == null ? builder.registry : export.registryWith(builder.registry);
    TransferMeters meters = TransferMeters.NONE;
    if (registry != null) {
      builder.advice.meterRegistry(registry);
      meters =
          MicrometerTransferMeters.ofServer(
              registry,
              Stream.of(Activity.Protocol.values()).map(Activity.Protocol::word).toList());
    }
    this.activities = new Activities(meters);
    this.advice = builder.advice.stateDirectory(stateDirectory).build();
  }

  private static @Nullable PrometheusExport exportIfPresent() {
    try {
      return new PrometheusExport();
    } catch (NoClassDefFoundError optional) {
      return null;
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Passes if {@link #start} would find its files and its address in order, and one of its
   * congestion controls permitted. It writes nothing and leaves the port alone, so another server
   * may be running there.
   */
  public void check() throws IOException {
    Listener.checkFilesOf(advice);
    Bearers.check(issuers, authorities);
    Optional<String> objection = KernelLimits.ofThisHost().objectionTo(congestionControls);
    if (objection.isPresent()) {
      throw new IOException(objection.get());
    }
    if (root != null) {
      LocalStorage.open(root, Files.exists(stateDirectory) ? List.of(stateDirectory) : List.of())
          .close();
    } else if (callersStorage != null) {
      guards.checkKeptBy(callersStorage);
    }
  }

  /**
   * Opens the root and the port. The first start writes the site's key into the state directory,
   * and {@code token}, which allows everything. A server that fails to start is closed.
   *
   * @throws IllegalStateException if it has been started or closed before, or an optional
   *     dependency of the server is missing
   */
  public synchronized void start() throws IOException {
    if (started) {
      throw new IllegalStateException("a TransferServer starts only once");
    }
    started = true;
    try {
      serve();
    } catch (UncheckedIOException e) {
      close();
      throw requireNonNull(e.getCause());
    } catch (NoClassDefFoundError e) {
      close();
      throw new IllegalStateException(
          "a TransferServer needs the optional dependencies org.bouncycastle:bcpkix-jdk18on,"
              + " com.nimbusds:nimbus-jose-jwt and org.xerial:sqlite-jdbc, but "
              + e.getMessage()
              + " is missing; add them to the class path",
          e);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private void serve() throws IOException {
    Listener listener = Listener.of(advice);
    Storage storage = callersStorage;
    if (root != null) {
      storage = LocalStorage.open(root, List.of(stateDirectory));
      opened.push(storage);
    } else if (storage != null) {
      guards.checkKeptBy(storage);
    }
    Resources resources = new Resources("enable-server-disk", executor, listener.network());
    opened.push(resources);
    Sessions sessions =
        new Sessions(
            new Serving(
                listener.network(),
                resources.pool,
                storage,
                fileMode,
                directoryMode,
                KernelLimits.ofThisHost().restrictedTo(maxBufferBytes, congestionControls),
                requireNonNull(listener.tokens()),
                dialPolicy,
                authorities,
                advice,
                guards),
            activities);
    opened.push(sessions);
    sessions.register(listener);
    if (storage != null) {
      Bearers bearers =
          new Bearers(requireNonNull(listener.tokens()), issuers, authorities, resources.pool);
      WebDav webDav = new WebDav(sessions, bearers);
      opened.push(webDav);
      listener.onOtherHttps(webDav);
      if (!guards.readOnly()) {
        Sweeper.start(storage, keepAbandoned).ifPresent(opened::push);
      }
    }
    Monitor monitor =
        new Monitor(requireNonNull(listener.tokens()), guards.audit(), resources.pool, export);
    showCatalog(monitor);
    monitor.show(activities, advice).register(listener, storage);
    advice.start();
    running = sessions;
  }

  private void showCatalog(Monitor monitor) {
    CatalogWatch watch = new CatalogWatch(catalog, stateDirectory.resolve("catalog.db"));
    opened.push(watch);
    monitor.show("replicas", new ReplicasSection(watch));
    if (registry != null) {
      ReplicaMeters meters = new ReplicaMeters(registry, watch);
      opened.push(meters);
      Runnable registerIfDue =
          () -> {
            if (watch.hasCatalog()) {
              meters.register();
            }
          };
      registerIfDue.run();
      monitor.beforeScrape(registerIfDue);
    }
  }

  /**
   * Where the server listens.
   *
   * @throws IllegalStateException until it has started
   */
  public InetSocketAddress address() {
    return advice.address();
  }

  /** The advice server on the same port. It starts and closes with this one. */
  public EnableServer adviceServer() {
    return advice;
  }

  /**
   * Takes no new transfers, answers {@code /health} with 503, and waits for those under way. It
   * cannot be undone; {@link #close} follows.
   *
   * @return whether all ended within the limit
   */
  public boolean drain(Duration limit) throws InterruptedException {
    Sessions sessions = running;
    if (sessions == null) {
      return true;
    }
    Monitor.announceStop(Listener.of(advice));
    return sessions.drain(limit);
  }

  /**
   * Ends every session, keeping unfinished files for their clients to resume, and frees the port.
   */
  @Override
  public synchronized void close() {
    started = true;
    while (!opened.isEmpty()) {
      try {
        opened.pop().close();
      } catch (Exception e) {
        LoggerFactory.getLogger(TransferServer.class).warn("Could not close part of the server", e);
      }
    }
    advice.close();
  }

  /**
   * Sets up a server. Not thread-safe. Building touches neither network nor disk. What it is given
   * is left open.
   */
  public static final class Builder {
    private final EnableServer.Builder advice = EnableServer.builder();
    private @Nullable Path stateDirectory;
    private @Nullable Path root;
    private @Nullable Storage storage;
    private @Nullable Executor executor;
    private OptionalInt fileMode = OptionalInt.empty();
    private OptionalInt directoryMode = OptionalInt.empty();
    private List<Subnet> dialNetworks = List.of();
    private Credentials authorities = Credentials.none();
    private final Map<String, TokenIssuer> issuers = new LinkedHashMap<>();
    private List<String> congestionControls = List.of();
    private int maxBufferBytes;
    private Duration keepAbandoned = Sweepable.USUAL_KEEP;
    private @Nullable MeterRegistry registry;

    private @Nullable CatalogUrl catalog;
    private ServerGuards guards = ServerGuards.NONE;
    private @Nullable Consumer<String> auditLog;

    private Builder() {}

    /** Required: where the site's key, token and measurements live. It is never served. */
    public Builder stateDirectory(Path directory) {
      this.stateDirectory = requireNonNull(directory);
      return this;
    }

    /** The directory to serve. Without it or a {@link #storage}, the server gives advice only. */
    public Builder root(Path directory) {
      this.root = requireNonNull(directory);
      this.storage = null;
      return this;
    }

    /** What to serve, in place of a {@link #root}. */
    public Builder storage(Storage storage) {
      this.storage = requireNonNull(storage);
      this.root = null;
      return this;
    }

    /** 7171 by default; 0 takes any free port. */
    public Builder port(int port) {
      advice.port(port);
      return this;
    }

    /** By default, every address of this host. */
    public Builder bind(InetAddress address) {
      advice.bind(address);
      return this;
    }

    /** Gives every file written these permission bits, whatever the client asks. */
    public Builder fileMode(int mode) {
      this.fileMode = Modes.ofFile(mode);
      return this;
    }

    /** Gives every directory written these permission bits, whatever the client asks. */
    public Builder directoryMode(int mode) {
      this.directoryMode = Modes.ofDirectory(mode);
      return this;
    }

    /**
     * How long an unfinished file under the {@link #root} may lie untouched, waiting for a resume;
     * seven days by default. The server walks its root daily to remove older ones, unless this is a
     * century or more.
     *
     * @throws IllegalArgumentException if it is under a second
     */
    public Builder keepAbandoned(Duration time) {
      if (time.toSeconds() < 1) {
        throw new IllegalArgumentException(
            "unfinished files must be kept for at least a second, not " + time);
      }
      this.keepAbandoned = time;
      return this;
    }

    /** As {@link TransferClient.Builder#executor}. */
    public Builder executor(Executor executor) {
      this.executor = requireNonNull(executor);
      return this;
    }

    /** Counts transfers, advice and probes in this registry too, besides {@code /metrics}. */
    public Builder meterRegistry(MeterRegistry registry) {
      this.registry = requireNonNull(registry);
      return this;
    }

    /**
     * Shows this catalogue of {@link Replicas} in the dashboard and the meters; by default {@code
     * catalog.db} in the state directory, if there is one. The server only reads it, and serves
     * without it.
     *
     * @throws IllegalArgumentException if the URL is neither SQLite's nor PostgreSQL's
     */
    public Builder catalog(String jdbcUrl) {
      this.catalog = new CatalogUrl(jdbcUrl);
      return this;
    }

    /** As {@link TransferClient.Builder#congestionControls}. */
    public Builder congestionControls(List<String> names) {
      this.congestionControls = List.copyOf(names);
      return this;
    }

    /** As {@link TransferClient.Builder#maxBufferBytes}. */
    public Builder maxBufferBytes(int bytes) {
      this.maxBufferBytes = Resources.checkedBufferBytes(bytes);
      return this;
    }

    /** Restricts what every token can do; by default, nothing. */
    public Builder guards(ServerGuards guards) {
      this.guards = requireNonNull(guards);
      return this;
    }

    /**
     * Takes the lines of the logger {@code org.enablegrid.audit}, and one more for each file that
     * is read or created. It is called from many threads, event loops too, so it must be brief.
     */
    public Builder auditLog(Consumer<String> lines) {
      this.auditLog = requireNonNull(lines);
      return this;
    }

    /**
     * The only networks that the server connects to for its clients. By default it connects to any
     * but link-local ones, and to loopback only for a client on this host.
     */
    public Builder dialNetworks(List<Subnet> networks) {
      this.dialNetworks = List.copyOf(networks);
      return this;
    }

    /**
     * Accepts an issuer's WLCG tokens and SciTokens over WebDAV.
     *
     * @throws IllegalArgumentException if it has been given before
     */
    public Builder issuer(TokenIssuer issuer) {
      if (issuers.putIfAbsent(issuer.url(), issuer) != null) {
        throw new IllegalArgumentException(issuer.url() + " is given twice; keep one");
      }
      return this;
    }

    /**
     * Whom the server trusts when it fetches an issuer's keys or runs a third-party copy; by
     * default, the JVM's authorities. Only the CA file and directory are taken, so no client can
     * borrow a token or a proxy certificate.
     */
    public Builder trust(Credentials credentials) {
      Credentials none = Credentials.none();
      Credentials file = credentials.caFile().map(none::withCaFile).orElse(none);
      this.authorities = credentials.caDirectory().map(file::withCaDirectory).orElse(file);
      return this;
    }

    /**
     * Sets options of the advice server, which owns the port and its certificates. Its state
     * directory and its registry are this builder's.
     */
    public Builder advice(Consumer<EnableServer.Builder> options) {
      options.accept(advice);
      return this;
    }

    /**
     * A server that has not started yet.
     *
     * @throws IllegalStateException without a state directory
     */
    public TransferServer build() {
      if (stateDirectory == null) {
        throw new IllegalStateException(
            "a TransferServer needs a stateDirectory, for its site's key");
      }
      return new TransferServer(this, stateDirectory);
    }
  }
}
