package org.enablegrid.internal.service;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.schedule.Schedule;
import org.enablegrid.internal.schedule.Scheduler;
import org.enablegrid.internal.util.Addresses;
import org.enablegrid.model.Direction;
import org.enablegrid.model.MonitoredHost;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the schedule in step with where hosts come from: the settings, the API and the logs.
 * Thread-safe. Its methods look names up, so they may block.
 */
public final class HostRoster implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HostRoster.class);

  /** A log line means that a transfer has just ended, and another may follow at once. */
  private static final long LOG_DELAY_MILLIS = 2000;

  private final Scheduler scheduler;
  private final Archive archive;
  private final Set<String> testNames;
  private final InstantSource clock;
  private final Map<String, MonitoredHost> added = new LinkedHashMap<>();
  private final Map<MonitoredHost, PathKey> pinned = new HashMap<>();
  private final Map<Path, LogFollower> followers = new HashMap<>();
  private List<MonitoredHost> configured = List.of();
  private @Nullable InetAddress boundAddress;

  HostRoster(Scheduler scheduler, Archive archive, Set<String> testNames, InstantSource clock) {
    this.scheduler = scheduler;
    this.archive = archive;
    this.testNames = testNames;
    this.clock = clock;
  }

  /** Tests a host from now on, restarts included, in place of any entry of the same name. */
  public synchronized void add(MonitoredHost host) throws IOException {
    requireKnown(host.tests());
    if (added.size() >= Schedule.MAX_PATHS) {
      throw new IOException(
          "this server already monitors " + Schedule.MAX_PATHS + " hosts; remove some first");
    }
    PathKey path = pathTo(host.host());
    archive.putHost(host);
    MonitoredHost replaced = added.put(host.host(), host);
    if (replaced != null) {
      unpin(replaced);
    }
    pin(host, path);
  }

  /** Stops testing a host, and returns whether it was tested. */
  public synchronized boolean remove(String host) throws IOException {
    if (configured.stream().anyMatch(entry -> entry.host().equals(host))) {
      throw new IOException(host + " is in the server's configuration; remove it there");
    }
    archive.removeHost(host);
    MonitoredHost entry = added.remove(host);
    if (entry != null) {
      unpin(entry);
      return true;
    }
    InetAddress address = pathTo(host).remote();
    return scheduler.read(
        schedule ->
            schedule.remove((path, other) -> other.isEmpty() && path.remote().equals(address)));
  }

  public List<MonitoredHost> list() {
    return scheduler.read(Schedule::hosts);
  }

  /**
   * Returns the addresses of the hosts that were added, each bearing the name that it was given.
   */
  Map<InetAddress, InetAddress> named() {
    Map<InetAddress, InetAddress> named = new HashMap<>();
    scheduler
        .read(Schedule::entries)
        .forEach((address, entry) -> named.put(address, withName(address, entry)));
    return named;
  }

  private static InetAddress withName(InetAddress address, MonitoredHost entry) {
    String name = HostPort.parse(entry.host(), HostPort.DEFAULT_PORT).host();
    try {
      return Addresses.literal(name).isPresent()
          ? address
          : InetAddress.getByAddress(name, address.getAddress());
    } catch (UnknownHostException e) {
      throw new AssertionError("an address has a legal length", e);
    }
  }

  void requireKnown(List<String> tests) {
    for (String test : tests) {
      if (!testNames.contains(test)) {
        throw new IllegalArgumentException(
            "there is no test named '" + test + "'; choose from " + String.join(", ", testNames));
      }
    }
  }

  synchronized void restore(MonitoredHost host) {
    added.put(host.host(), host);
  }

  synchronized void sendFrom(InetAddress address) {
    boundAddress = address.isAnyLocalAddress() ? null : address;
  }

  /** Applies the settings' hosts, and looks every name up again. */
  synchronized void reconcile(ServiceSettings settings) {
    configured = settings.hosts();
    Set<MonitoredHost> wanted = new LinkedHashSet<>(added.values());
    wanted.addAll(configured);
    pinned.keySet().stream().filter(host -> !wanted.contains(host)).toList().forEach(this::unpin);
    for (MonitoredHost host : wanted) {
      try {
        PathKey path = pathTo(host.host());
        if (!path.equals(pinned.get(host))) {
          unpin(host);
        }
        pin(host, path);
      } catch (IOException e) {
        LOG.warn("Cannot monitor {} for now: {}", host, e.getMessage());
      }
    }
  }

  /** Notices the clients that have appeared in the settings' logs. */
  synchronized void readLogs(ServiceSettings settings) {
    for (Path log : List.copyOf(followers.keySet())) {
      if (!settings.logs().contains(log)) {
        requireNonNull(followers.remove(log)).close();
      }
    }
    Set<InetAddress> clients = new HashSet<>();
    for (Path log : settings.logs()) {
      followers
          .computeIfAbsent(log, LogFollower::new)
          .poll(
              line -> {
                if (clients.size() < Schedule.MAX_PATHS) {
                  LogLines.client(line).ifPresent(clients::add);
                }
              });
    }
    clients.removeIf(settings::excludes);
    for (InetAddress client : clients) {
      try {
        scheduler.notice(pathTo(client), LOG_DELAY_MILLIS);
      } catch (IOException e) {
        LOG.debug("No route to the logged client {}", client, e);
      }
    }
  }

  /** Returns the path on which this server sends to a host. */
  PathKey pathTo(String host) throws IOException {
    String name = HostPort.parse(host, HostPort.DEFAULT_PORT).host();
    InetAddress address;
    try {
      address = InetAddress.getByName(name);
    } catch (UnknownHostException e) {
      throw new IOException("the server cannot find a host named " + name, e);
    }
    if (address.isAnyLocalAddress() || address.isMulticastAddress()) {
      throw new IOException(name + " is not the address of one host");
    }
    return pathTo(address);
  }

  private synchronized PathKey pathTo(InetAddress host) throws IOException {
    InetAddress bound = boundAddress;
    boolean usable =
        bound != null
            && bound.getClass() == host.getClass()
            && bound.isLoopbackAddress() == host.isLoopbackAddress();
    return new PathKey(
        usable ? requireNonNull(bound) : Addresses.localToward(host), host, Direction.SEND);
  }

  private void pin(MonitoredHost host, PathKey path) {
    pinned.put(host, path);
    scheduler.update(schedule -> schedule.pin(path, host, clock.millis()));
  }

  private void unpin(MonitoredHost host) {
    PathKey path = pinned.remove(host);
    if (path != null) {
      scheduler.update(schedule -> schedule.unpin(path, host));
    }
  }

  @Override
  public synchronized void close() {
    followers.values().forEach(LogFollower::close);
  }
}
