package org.enablegrid.transfer.model;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a client shows to the servers that URLs name, whom it trusts there, and how it reaches them.
 * Immutable: each {@code with} method returns a copy. Files are read when they are needed.
 *
 * <p>A proxy certificate or a CA directory needs {@code eu.eu-emi.security:canl} on the class path,
 * and BouncyCastle among the JVM's security providers, where the application must put it.
 */
public final class Credentials {
  private final Function<URI, String> bearerToken;
  private final @Nullable Path x509Proxy;
  private final @Nullable Path caDirectory;
  private final @Nullable Path caFile;
  private final Function<URI, Optional<URI>> httpProxy;
  private final List<String> sshCommand;
  private final String remoteEgrid;

  private Credentials(
      Function<URI, String> bearerToken,
      @Nullable Path x509Proxy,
      @Nullable Path caDirectory,
      @Nullable Path caFile,
      Function<URI, Optional<URI>> httpProxy,
      List<String> sshCommand,
      String remoteEgrid) {
    this.bearerToken = bearerToken;
    this.x509Proxy = x509Proxy;
    this.caDirectory = caDirectory;
    this.caFile = caFile;
    this.httpProxy = httpProxy;
    this.sshCommand = sshCommand;
    this.remoteEgrid = remoteEgrid;
  }

  /** Shows nothing, trusts the JVM's authorities, and connects directly. */
  public static Credentials none() {
    return new Credentials(
        server -> "", null, null, null, url -> Optional.empty(), List.of(), "egrid");
  }

  /**
   * Chooses the token for each server that an {@code https} or {@code davs} location names, given
   * as {@code scheme://host:port}; "" shows it none. A server can use a token that it is shown at
   * any other that accepts it. The function may block, and is asked again as a transfer goes on.
   */
  public Credentials withBearerToken(Function<URI, String> tokenForServer) {
    return new Credentials(
        requireNonNull(tokenForServer),
        x509Proxy,
        caDirectory,
        caFile,
        httpProxy,
        sshCommand,
        remoteEgrid);
  }

  /** A PEM file with a certificate, its unencrypted key and its chain, as a grid proxy has them. */
  public Credentials withX509Proxy(Path file) {
    return new Credentials(
        bearerToken, requireNonNull(file), caDirectory, caFile, httpProxy, sshCommand, remoteEgrid);
  }

  /** Also trusts a directory of authorities in OpenSSL's layout, with their revocation lists. */
  public Credentials withCaDirectory(Path directory) {
    return new Credentials(
        bearerToken,
        x509Proxy,
        requireNonNull(directory),
        caFile,
        httpProxy,
        sshCommand,
        remoteEgrid);
  }

  /** Trusts the authorities in a PEM file, in place of the JVM's. */
  public Credentials withCaFile(Path file) {
    return new Credentials(
        bearerToken,
        x509Proxy,
        caDirectory,
        requireNonNull(file),
        httpProxy,
        sshCommand,
        remoteEgrid);
  }

  /**
   * Chooses a proxy, {@code http://[user:password@]host:port}, for each {@code http} or {@code
   * https} URL; empty connects directly. The function must not block.
   */
  public Credentials withHttpProxy(Function<URI, Optional<URI>> proxyForUrl) {
    return new Credentials(
        bearerToken,
        x509Proxy,
        caDirectory,
        caFile,
        requireNonNull(proxyForUrl),
        sshCommand,
        remoteEgrid);
  }

  /**
   * Allows {@code ssh} and {@code sftp} locations, which act with the keys of this process's user.
   *
   * @param command OpenSSH's client and any options, such as {@code List.of("ssh")}
   * @param remoteEgrid the name or path of {@code egrid} on the other host
   */
  public Credentials withSsh(List<String> command, String remoteEgrid) {
    if (command.isEmpty() || remoteEgrid.isEmpty()) {
      throw new IllegalArgumentException("give the names of ssh here and of egrid there");
    }
    return new Credentials(
        bearerToken, x509Proxy, caDirectory, caFile, httpProxy, List.copyOf(command), remoteEgrid);
  }

  /** A secret, or "" for none. May block. */
  public String bearerTokenFor(URI server) {
    return bearerToken.apply(server);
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

  /** Empty to connect directly. It may hold a password. */
  public Optional<URI> httpProxyFor(URI url) {
    return httpProxy.apply(url);
  }

  /** Empty unless ssh is allowed. */
  public List<String> sshCommand() {
    return sshCommand;
  }

  public String remoteEgrid() {
    return remoteEgrid;
  }
}
