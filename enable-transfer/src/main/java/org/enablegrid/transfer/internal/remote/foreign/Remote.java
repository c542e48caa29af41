package org.enablegrid.transfer.internal.remote.foreign;

import static java.util.Objects.requireNonNullElse;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.enablegrid.internal.net.Connected;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.Network;
import org.enablegrid.model.Direction;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.endpoint.Loop;
import org.enablegrid.transfer.internal.local.DiskPool;
import org.enablegrid.transfer.internal.local.ReadPace;
import org.enablegrid.transfer.internal.names.UrlPaths;
import org.enablegrid.transfer.internal.remote.block.PathMemory;
import org.enablegrid.transfer.model.Credentials;
import org.enablegrid.transfer.model.FilePath;
import org.enablegrid.transfer.model.Location;
import org.enablegrid.transfer.model.TransferException;
import org.enablegrid.transfer.model.TransferRequest;
import org.enablegrid.transfer.model.Tuning;
import org.jspecify.annotations.Nullable;

/**
 * A foreign server, and all that an adapter needs to reach it for one transfer or operation.
 *
 * @param server as {@link Location#server} gives it, secrets included; show only {@link #toString}
 * @param kernel may block
 * @param request null for an operation that moves no data
 * @param direction {@code SEND} if the server is the destination
 * @param pace how fast blocks may be made of what the server sends
 * @param onTuned to be called on the loop
 */
public record Remote(
    URI server,
    Loop loop,
    Network network,
    DiskPool pool,
    PathMemory paths,
    Supplier<KernelLimits> kernel,
    @Nullable TransferRequest request,
    Direction direction,
    ReadPace pace,
    Consumer<Tuning> onTuned,
    Access access) {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(15);

  /** The same, with another to hear of the tuning. */
  public Remote tunedBy(Consumer<Tuning> listener) {
    return new Remote(
        server, loop, network, pool, paths, kernel, request, direction, pace, listener, access);
  }

  public Credentials credentials() {
    return access.credentials();
  }

  public HostPort host(int defaultPort) {
    return hostOf(server, defaultPort);
  }

  /** Unlike {@link URI#getHost}, it takes names with an underscore. */
  public static HostPort hostOf(URI url, int defaultPort) {
    String authority = requireNonNullElse(url.getRawAuthority(), "");
    return HostPort.parse(authority.substring(authority.lastIndexOf('@') + 1), defaultPort);
  }

  /** A file on this server, for messages. */
  public Location locate(FilePath path) {
    return Location.of(server).resolve(path);
  }

  /** Blocks. Looks a host up, and fails unless the guard allows all its addresses. */
  public List<InetAddress> resolve(HostPort host) throws TransferException {
    try {
      List<InetAddress> addresses = List.of(InetAddress.getAllByName(host.host()));
      for (InetAddress address : addresses) {
        access.guard().vet(new InetSocketAddress(address, host.port()));
      }
      return addresses;
    } catch (UnknownHostException e) {
      throw unreachable(host, "the name is unknown", e);
    }
  }

  /**
   * Dials a host, if the guard allows it. Safe from any thread. Completes on the channel's loop, or
   * fails with a {@link TransferException}. See {@link Network#connect} for the handlers.
   */
  public CompletableFuture<Connected> connect(
      HostPort host, Consumer<Channel> beforeConnect, ChannelHandler initializer) {
    CompletableFuture<Connected> result = new CompletableFuture<>();
    pool.execute(
        () -> {
          try {
            network
                .connect(host, resolve(host), CONNECT_TIMEOUT, beforeConnect, initializer)
                .whenComplete(
                    (connected, thrown) -> {
                      if (thrown != null) {
                        result.completeExceptionally(
                            unreachable(host, Failures.describe(thrown), thrown));
                      } else if (!result.complete(connected)) {
                        connected.channel().close();
                      }
                    });
          } catch (TransferException | RuntimeException e) {
            result.completeExceptionally(Failures.from(e));
          }
        });
    return result;
  }

  public static TransferException unreachable(HostPort host, String reason, Throwable cause) {
    return new TransferException(
        TransferException.Code.UNREACHABLE,
        "cannot reach " + host + ": " + reason + "; check the address and the firewall",
        cause);
  }

  @Override
  public String toString() {
    return UrlPaths.showServer(server);
  }
}
