package org.enablegrid;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.Token;
import org.enablegrid.internal.rpc.AdviceCodec;
import org.enablegrid.internal.rpc.RpcClient;
import org.enablegrid.internal.util.Struct;
import org.enablegrid.model.MonitoredHost;
import org.enablegrid.model.NetInfo;

/**
 * Manages an {@link EnableServer} elsewhere, with its token. Thread-safe, and usable until the
 * {@link Enable} that made it is closed.
 *
 * <p>Each method blocks for one call, and throws {@link IOException} with the server's reason if
 * that cannot be reached or refuses.
 */
public final class RemoteEnableServer {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  private final RpcClient rpc;
  private final HostPort address;
  private final Token token;

  RemoteEnableServer(RpcClient rpc, HostPort address, Token token) {
    this.rpc = rpc;
    this.address = address;
    this.token = token;
  }

  /** Has the server test a host regularly. */
  public void monitor(MonitoredHost host) throws IOException {
    call(value -> value, "enable.addHost", AdviceCodec.encode(host));
  }

  /** Has the server stop testing a host, and returns whether it did test it. */
  public boolean unmonitor(String host) throws IOException {
    return call(Boolean.TRUE::equals, "enable.removeHost", host);
  }

  /** Returns the hosts that the server tests. */
  public List<MonitoredHost> monitored() throws IOException {
    return call(value -> structs(value).map(AdviceCodec::host).toList(), "enable.listHosts");
  }

  /** Returns the server's 20,000 latest paths as it sees them, without each test's results. */
  public List<NetInfo> paths() throws IOException {
    return call(value -> structs(value).map(AdviceCodec::netInfo).toList(), "enable.listPaths");
  }

  private static Stream<Struct> structs(Object array) {
    return Struct.of(Map.of("reply", array)).list("reply").stream().map(Struct::of);
  }

  private <T> T call(Function<Object, T> decoder, String method, Object... parameters)
      throws IOException {
    try {
      return decoder.apply(rpc.call(address, token, LIMIT, method, parameters).value());
    } catch (IllegalArgumentException e) {
      throw new IOException(address + " sent a malformed answer: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for " + address);
    }
  }
}
