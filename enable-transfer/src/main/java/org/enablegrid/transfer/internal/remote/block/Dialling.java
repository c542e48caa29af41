package org.enablegrid.transfer.internal.remote.block;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.enablegrid.internal.net.ClientTls;
import org.enablegrid.internal.net.HostPort;
import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.Network;
import org.enablegrid.internal.net.Token;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.local.DiskPool;
import org.enablegrid.transfer.internal.wire.SessionKey;
import org.enablegrid.transfer.model.Site;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;

/** What all the sessions of one client share. Thread-safe. */
public final class Dialling implements AutoCloseable {
  /** A token and the TLS that trusts its site. */
  record Credential(String token, ClientTls tls) {
    @Override
    public String toString() {
      return "a credential";
    }
  }

  final Network network;
  final DiskPool blocking;
  final PathMemory paths;
  final Supplier<KernelLimits> kernel;
  final Shares shares;

  private final @Nullable SSLContext trust;
  private final Map<String, Credential> bySite = new HashMap<>();
  private final List<ClientTls> superseded = new ArrayList<>();
  private @Nullable SecureRandom random;
  private volatile boolean expectingData = true;

  /**
   * @param kernel may block
   * @param trust null to trust the site that each token pins
   */
  public Dialling(
      Network network,
      DiskPool blocking,
      PathMemory paths,
      Supplier<KernelLimits> kernel,
      @Nullable SSLContext trust,
      Shares shares) {
    this.shares = shares;
    this.network = network;
    this.blocking = blocking;
    this.paths = paths;
    this.kernel = kernel;
    this.trust = trust;
  }

  public PathMemory paths() {
    return paths;
  }

  /** May block. */
  public KernelLimits kernel() {
    return kernel.get();
  }

  /** Blocks for the site's token. The same token gives the same TLS, which can resume. */
  Credential credential(Site site) throws TransferException {
    Token token;
    try {
      token = Token.parse(site.token().get());
    } catch (RuntimeException e) {
      throw new TransferException(
          TransferException.Code.UNAUTHENTICATED,
          "no usable token for " + site.name() + ": " + Failures.describe(e),
          e);
    }
    synchronized (this) {
      Credential known = bySite.get(site.name());
      if (known != null && known.token.equals(token.secret())) {
        return known;
      }
      if (known != null) {
        superseded.add(known.tls);
      }
      Credential fresh =
          new Credential(
              token.secret(),
              trust == null ? ClientTls.pinned(network, token) : ClientTls.trusting(trust));
      bySite.put(site.name(), fresh);
      return fresh;
    }
  }

  /**
   * For a transfer that relays feed. Its source sends only CRCs, and can still ask for more
   * streams.
   */
  public void expectNoData() {
    expectingData = false;
  }

  /** The most streams to open unasked. */
  int firstStreams(HostPort host) {
    return expectingData ? shares.streams(host) : 1;
  }

  synchronized SessionKey newKey() {
    if (random == null) {
      random = new SecureRandom();
    }
    return SessionKey.draw(random);
  }

  @Override
  public synchronized void close() {
    superseded.forEach(ClientTls::close);
    bySite.values().forEach(credential -> credential.tls.close());
  }
}
