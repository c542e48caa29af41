package org.enablegrid;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.enablegrid.internal.advice.Adviser;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.PathTable;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.Listener;
import org.enablegrid.internal.net.Network;
import org.enablegrid.internal.net.PortOwner;
import org.enablegrid.internal.net.SiteIdentity;
import org.enablegrid.model.Advice;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Observation;
import org.enablegrid.spi.AggregationPolicy;
import org.jspecify.annotations.Nullable;

/** The advice service on one port. Thread-safe. */
public final class EnableServer extends PortOwner implements AutoCloseable {
  private static final long MAX_AGE_MILLIS = 6 * 3600 * 1000;

  private final @Nullable Path stateDirectory;
  private final InetSocketAddress requested;
  private final Network network = new Network("enable-server", true);
  private final PathTable table =
      new PathTable(AggregationPolicy.perPair(), PathTable.DEFAULT_HISTORY_LENGTH, 100_000);
  private final Adviser adviser = new Adviser(List.of(), null);
  private @Nullable Listener listener;
  private @Nullable InetSocketAddress address;

  private EnableServer(Builder builder) {
    stateDirectory = builder.stateDirectory;
    requested = new InetSocketAddress(builder.bind, builder.port);
  }

  /** Returns a builder. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  protected synchronized Listener listener() {
    if (listener == null) {
      try {
        listener =
            new Listener(
                network,
                stateDirectory == null
                    ? null
                    : SiteIdentity.loadOrCreate(stateDirectory).tls(network));
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }
    return listener;
  }

  /** Binds the port and starts to answer. */
  public synchronized void start() throws IOException {
    try {
      address = listener().bind(requested);
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Returns the bound address, once started. */
  public synchronized InetSocketAddress address() {
    if (address == null) {
      throw new IllegalStateException("The server has no address until it is started.");
    }
    return address;
  }

  /** Learns from a transfer. Starts no probe. */
  public void report(Observation observation) {
    table.add(
        Sample.at(
            System.currentTimeMillis(), PathKey.of(observation), observation.measurement(), null));
  }

  /** Returns advice from an override or fresh history. Sends nothing. */
  public Optional<Advice> known(InetAddress local, InetAddress remote, Direction direction) {
    PathKey path = new PathKey(local, remote, direction);
    long now = System.currentTimeMillis();
    return adviser.known(path, table.estimate(path).within(MAX_AGE_MILLIS, now), now);
  }

  @Override
  public synchronized void close() {
    if (listener != null) {
      listener.close();
    }
    network.close();
  }

  /** Sets up an {@link EnableServer}. Not thread-safe. */
  public static final class Builder {
    private @Nullable Path stateDirectory;
    private @Nullable InetAddress bind;
    private int port = HostPort.DEFAULT_PORT;

    private Builder() {}

    /** Keeps the site key, token and history here. Without it: memory and plain HTTP only. */
    public Builder stateDirectory(Path directory) {
      stateDirectory = directory;
      return this;
    }

    /** Sets the port, 7171 by default; 0 takes any free one. */
    public Builder port(int port) {
      this.port = port;
      return this;
    }

    /** Listens on one address instead of all. */
    public Builder bind(InetAddress address) {
      bind = address;
      return this;
    }

    /** Builds it, touching neither network nor disk. */
    public EnableServer build() {
      return new EnableServer(this);
    }
  }
}
