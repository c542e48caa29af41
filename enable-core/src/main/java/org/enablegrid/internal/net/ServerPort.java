package org.enablegrid.internal.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A server's listener and its certificates, which are read when first needed. Thread-safe. */
public final class ServerPort {
  /** A certificate from an outside CA. */
  public record CertificateFiles(Path chain, Path key) {}

  private final Network network = new Network("enable-server", true);
  private final InetSocketAddress requested;
  private final @Nullable Path stateDirectory;
  private final List<String> hostNames;
  private final @Nullable CertificateFiles certificate;
  private @Nullable Listener listener;

  public ServerPort(
      InetSocketAddress requested,
      @Nullable Path stateDirectory,
      List<String> hostNames,
      @Nullable CertificateFiles certificate) {
    this.requested = requested;
    this.stateDirectory = stateDirectory;
    this.hostNames = hostNames;
    this.certificate = certificate;
  }

  /** The event loops, which outlast {@link #closeListener} and are the caller's to close. */
  public Network network() {
    return network;
  }

  public InetSocketAddress requested() {
    return requested;
  }

  public synchronized Listener listener() {
    if (listener == null) {
      try {
        listener =
            new Listener(
                network,
                stateDirectory == null
                    ? null
                    : SiteIdentity.loadOrCreate(stateDirectory)
                        .tls(network, hostNames, publicTls()));
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }
    return listener;
  }

  void checkFiles() throws IOException {
    if (stateDirectory != null) {
      SiteIdentity.check(stateDirectory);
    }
    try (PublicTls outside = publicTls()) {
      Optional<String> lapse = outside == null ? Optional.empty() : outside.lapse();
      if (lapse.isPresent()) {
        throw new IOException(lapse.get());
      }
    }
    Listener.checkOwn(requested.getAddress());
  }

  private @Nullable PublicTls publicTls() throws IOException {
    return certificate == null
        ? null
        : new PublicTls(network, certificate.chain(), certificate.key(), InstantSource.system());
  }

  public synchronized void closeListener() {
    if (listener != null) {
      listener.close();
    }
  }
}
