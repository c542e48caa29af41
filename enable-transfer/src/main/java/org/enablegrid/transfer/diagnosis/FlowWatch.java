package org.enablegrid.transfer.diagnosis;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.enablegrid.transfer.internal.watch.Watcher;
import org.enablegrid.transfer.model.TracedFlow;
import org.jspecify.annotations.Nullable;

/**
 * Follows the TCP connections of any program on this host, ten times a second. It needs Linux and
 * {@code ss}, but no privilege. Immutable.
 */
public final class FlowWatch {
  private final List<InetAddress> peers;
  private final List<Integer> ports;
  private final @Nullable Path trace;

  private FlowWatch(List<InetAddress> peers, List<Integer> ports, @Nullable Path trace) {
    this.peers = List.copyOf(peers);
    this.ports = List.copyOf(ports);
    this.trace = trace;
  }

  /**
   * The connections with one of these peers, and one of these ports at either end. An empty list
   * allows any.
   *
   * @throws IllegalArgumentException if a port is not from 1 to 65535
   */
  public static FlowWatch of(List<InetAddress> peers, List<Integer> ports) {
    if (ports.stream().anyMatch(port -> port < 1 || port > 65535)) {
      throw new IllegalArgumentException("ports are from 1 to 65535, not " + ports);
    }
    return new FlowWatch(peers, ports, null);
  }

  /** Also records them in this file, in place of an earlier trace, for {@link Traces} to read. */
  public FlowWatch withTrace(Path file) {
    return new FlowWatch(peers, ports, requireNonNull(file));
  }

  /**
   * Blocks until {@code stop} is true. Both arguments are called on this thread.
   *
   * @param onEnded is given each connection when it ends, and the rest when the watch does
   * @throws IllegalArgumentException if the trace cannot be created
   */
  public void run(Consumer<TracedFlow> onEnded, BooleanSupplier stop)
      throws IOException, InterruptedException {
    Watcher.run(peers, ports, trace, onEnded, stop);
  }
}
