package org.enablegrid.transfer.model;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a client shows to the servers that URLs name, whom it trusts there, and how it reaches them.
 * Immutable: each {@code with} method returns a copy. Files are read when they are needed.
 *
 * <p>A proxy certificate or a CA directory needs {@code eu.eu-emi.security:canl} on the class path,
 * and that library registers BouncyCastle as the JVM's last security provider.
 */
public final class Credentials {
  private final Supplier<String> bearerToken;
  private final @Nullable Path x509Proxy;
  private final @Nullable Path caDirectory;
  private final @Nullable Path caFile;
  private final Function<URI, Optional<URI>> httpProxy;

  private Credentials(
      Supplier<String> bearerToken,
      @Nullable Path x509Proxy,
      @Nullable Path caDirectory,
      @Nullable Path caFile,
      Function<URI, Optional<URI>> httpProxy) {
    this.bearerToken = bearerToken;
    this.x509Proxy = x509Proxy;
    this.caDirectory = caDirectory;
    this.caFile = caFile;
    this.httpProxy = httpProxy;
  }

  /** Shows nothing, trusts the JVM's authorities, and connects directly. */
  public static Credentials none() {
    return new Credentials(() -> "", null, null, null, url -> Optional.empty());
  }

  /**
   * A token for the servers that {@code https} and {@code davs} locations name, and for no other.
   * The supplier may block. It is asked again as a transfer goes on, and gives "" for no token.
   */
  public Credentials withBearerToken(Supplier<String> token) {
    return new Credentials(requireNonNull(token), x509Proxy, caDirectory, caFile, httpProxy);
  }

  /** A PEM file with a certificate, its unencrypted key and its chain, as a grid proxy has them. */
  public Credentials withX509Proxy(Path file) {
    return new Credentials(bearerToken, requireNonNull(file), caDirectory, caFile, httpProxy);
  }

  /** Also trusts a directory of authorities in OpenSSL's layout, with their revocation lists. */
  public Credentials withCaDirectory(Path directory) {
    return new Credentials(bearerToken, x509Proxy, requireNonNull(directory), caFile, httpProxy);
  }

  /** Trusts the authorities in a PEM file, in place of the JVM's. */
  public Credentials withCaFile(Path file) {
    return new Credentials(bearerToken, x509Proxy, caDirectory, requireNonNull(file), httpProxy);
  }

  /**
   * Chooses a proxy, {@code http://[user:password@]host:port}, for each {@code http} or {@code
   * https} URL; empty connects directly. The function must not block.
   */
  public Credentials withHttpProxy(Function<URI, Optional<URI>> proxyForUrl) {
    return new Credentials(
        bearerToken, x509Proxy, caDirectory, caFile, requireNonNull(proxyForUrl));
  }

  public Supplier<String> bearerToken() {
    return bearerToken;
  }

  public Optional<Path> x509Proxy() {
    return Optional.ofNullable(x509Proxy);
  }

  public Optional<Path> caDirectory() {
    return Optional.ofNullable(caDirectory);
  }

  public Optional<Path> caFile() {
    return Optional.ofNullable(caFile);
  }

  public Optional<URI> httpProxyFor(URI url) {
    return httpProxy.apply(url);
  }
}
