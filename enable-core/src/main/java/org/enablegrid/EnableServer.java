package org.enablegrid;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.PathTable;
import org.enablegrid.internal.meter.AdviceMeters;
import org.enablegrid.internal.meter.MicrometerAdviceMeters;
import org.enablegrid.internal.net.HostNames;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.PortOwner;
import org.enablegrid.internal.net.Revocations;
import org.enablegrid.internal.net.ServerPort;
import org.enablegrid.internal.net.ServerPort.CertificateFiles;
import org.enablegrid.internal.net.TokenAuthority;
import org.enablegrid.internal.service.AdviceService;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Anomaly;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Measurement;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.model.NetInfo;
import org.enablegrid.model.Observation;
import org.enablegrid.spi.Probe;
import org.jspecify.annotations.Nullable;

/**
 * The advice service: it tests the paths to its clients, remembers the results, and answers over
 * XML-RPC. Thread-safe. With a state directory it needs nimbus-jose-jwt, bcpkix-jdk18on and
 * sqlite-jdbc on the class path.
 */
public final class EnableServer extends PortOwner implements AutoCloseable {
  private final @Nullable Path stateDirectory;
  private final ServerPort port;
  private final AdviceService service;
  private @Nullable InetSocketAddress address;
  private Revocations.@Nullable Watch revocations;
  private boolean used;

  private EnableServer(Builder builder, ServerPort port) {
    super(port);
    this.port = port;
    stateDirectory = builder.stateDirectory;
    Map<String, Probe> probes = new LinkedHashMap<>();
    ServiceLoader.load(Probe.class, EnableServer.class.getClassLoader())
        .forEach(probe -> probes.put(probe.name(), probe));
    builder.probes.forEach(probe -> probes.put(probe.name(), probe));
    service =
        new AdviceService(
            port.network(),
            builder.settings.values(),
            List.copyOf(probes.values()),
            builder.historyLength,
            List.copyOf(builder.listeners),
            builder.registry == null
                ? AdviceMeters.NONE
                : MicrometerAdviceMeters.ofServer(builder.registry));
  }

  /** Returns a builder. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Binds the port and starts to answer and to test.
   *
   * @throws IOException if the port cannot be had, or the state is unreadable or of a newer version
   * @throws IllegalStateException if it has been started or closed before
   */
  public synchronized void start() throws IOException {
    if (used) {
      throw new IllegalStateException("a server starts only once; build another");
    }
    used = true;
    try {
      service.open(stateDirectory, port.listener(), port.requested().getAddress());
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
    address = port.listener().bind(port.requested());
    TokenAuthority tokens = port.listener().tokens();
    revocations = tokens == null ? null : tokens.revocations().watch();
    service.start();
  }

  /**
   * Returns the bound address.
   *
   * @throws IllegalStateException until it is started
   */
  public synchronized InetSocketAddress address() {
    if (address == null) {
      throw new IllegalStateException("the server has no address until it is started");
    }
    return address;
  }

  /**
   * Swaps the settings while running. Blocks while it looks up their hosts.
   *
   * @throws IllegalArgumentException if they name an unknown test; the old ones then stay
   */
  public void reconfigure(ServerSettings settings) {
    service.reconfigure(settings.values());
  }

  /**
   * Tests a host regularly. Once the server is started, the state directory remembers this.
   *
   * @throws IOException if the host cannot be found or remembered
   * @throws IllegalArgumentException if it is malformed or names an unknown test
   */
  public void monitor(MonitoredHost host) throws IOException {
    service.hosts().add(host);
  }

  /**
   * Stops testing a host, and returns whether it was tested.
   *
   * @throws IOException if the settings name it, or it cannot be found or forgotten
   */
  public boolean unmonitor(String host) throws IOException {
    return service.hosts().remove(host);
  }

  /** Returns the hosts that are tested, including callers and those found in logs. */
  public List<MonitoredHost> monitored() {
    return service.hosts().list();
  }

  /** Returns what is known of every path, as seen from this server. */
  public List<NetInfo> paths() {
    return service.paths();
  }

  /**
   * Returns up to 100 of a path's latest measurements, oldest first. Only the 1,000 most recently
   * measured paths have any.
   */
  public List<Measurement> history(NetInfo path) {
    return service.chronicle().of(new PathKey(path.local(), path.remote(), path.direction()));
  }

  /** Returns up to 200 of the latest anomalies, oldest first. */
  public List<Anomaly> anomalies() {
    return service.chronicle().anomalies();
  }

  /** Learns from a transfer. Does not block, and starts no probe. */
  public void report(Observation observation) {
    service.report(PathKey.of(observation), observation.measurement(), observation.bytes());
  }

  /** Returns advice for this end from an override or fresh history. Sends nothing. */
  public Optional<Advice> known(InetAddress local, InetAddress remote, Direction direction) {
    return service.known(new PathKey(local, remote, direction));
  }

  /** Frees the port, stops all tests and saves the history. Call it after a failed start too. */
  @Override
  public synchronized void close() {
    used = true;
    port.closeListener();
    if (revocations != null) {
      revocations.close();
    }
    service.close();
    port.network().close();
  }

  /** Sets up an {@link EnableServer}. Not thread-safe. */
  public static final class Builder {
    private final List<Probe> probes = new ArrayList<>();
    private final List<Consumer<Anomaly>> listeners = new ArrayList<>();
    private ServerSettings settings = ServerSettings.builder().build();
    private @Nullable Path stateDirectory;
    private @Nullable InetAddress bind;
    private List<String> hostNames = List.of();
    private @Nullable CertificateFiles certificate;
    private int port = HostPort.DEFAULT_PORT;
    private int historyLength = PathTable.DEFAULT_HISTORY_LENGTH;

    private @Nullable MeterRegistry registry;

    private Builder() {}

    /** Keeps the site key, token and history here. Without it: memory and plain HTTP only. */
    public Builder stateDirectory(Path directory) {
      stateDirectory = requireNonNull(directory);
      return this;
    }

    /** Sets the port, 7171 by default; 0 takes any free one. */
    public Builder port(int port) {
      if (port < 0 || port > 65_535) {
        throw new IllegalArgumentException("the port must be from 0 to 65535, not " + port);
      }
      this.port = port;
      return this;
    }

    /** Listens on one address instead of all. */
    public Builder bind(InetAddress address) {
      bind = requireNonNull(address);
      return this;
    }

    /**
     * Adds names and addresses to the certificate that the site issues to this host. It already has
     * the host's own name and addresses. Only ordinary HTTPS clients look at them.
     */
    public Builder hostNames(List<String> names) {
      hostNames = names.stream().map(HostNames::checked).toList();
      return this;
    }

    /**
     * Shows a certificate from an outside CA to HTTPS clients that ask for one of its names. Both
     * files are PEM, and are read again when they are renewed.
     */
    public Builder certificate(Path chain, Path key) {
      certificate = new CertificateFiles(requireNonNull(chain), requireNonNull(key));
      return this;
    }

    /** Sets the settings to start with. */
    public Builder settings(ServerSettings settings) {
      this.settings = requireNonNull(settings);
      return this;
    }

    /** Sets how many recent values an estimate is taken from: 3 to 1000, by default 10. */
    public Builder historyLength(int values) {
      if (values < 3 || values > 1000) {
        throw new IllegalArgumentException(
            "the history length must be from 3 to 1000, not " + values);
      }
      historyLength = values;
      return this;
    }

    /** Adds a test to those found by {@link ServiceLoader}, or replaces the one of its name. */
    public Builder probe(Probe probe) {
      probes.add(requireNonNull(probe));
      return this;
    }

    /** Counts advice, probes and anomalies in this registry, which is left open. */
    public Builder meterRegistry(MeterRegistry registry) {
      this.registry = requireNonNull(registry);
      return this;
    }

    /**
     * Adds a listener. All are called in turn on one background thread, so they should be brief.
     */
    public Builder onAnomaly(Consumer<Anomaly> listener) {
      listeners.add(requireNonNull(listener));
      return this;
    }

    /**
     * Builds it, touching neither network nor disk.
     *
     * @throws IllegalArgumentException if the settings name an unknown test
     */
    public EnableServer build() {
      InetSocketAddress requested = new InetSocketAddress(bind, port);
      return new EnableServer(
          this, new ServerPort(requested, stateDirectory, hostNames, certificate));
    }
  }
}
