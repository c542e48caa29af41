package org.enablegrid.internal.net;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** TLS under a certificate from an outside CA, whose files are read again as they are renewed. */
public final class PublicTls implements AutoCloseable {
  private static final Duration REREAD_AGE = Duration.ofMinutes(1);
  private static final Logger LOG = LoggerFactory.getLogger(PublicTls.class);

  private final Network network;
  private final Path chainFile;
  private final Path keyFile;
  private final InstantSource clock;

  private PublicCertificate certificate;
  private @Nullable SslContext context;
  private Instant lastRead;

  /**
   * Blocks to read the files.
   *
   * @throws IOException if they hold no certificate with its key
   */
  public PublicTls(Network network, Path chainFile, Path keyFile, InstantSource clock)
      throws IOException {
    this.network = network;
    this.chainFile = chainFile;
    this.keyFile = keyFile;
    this.clock = clock;
    this.certificate = PublicCertificate.read(chainFile, keyFile);
    this.context = contextFor(certificate, network);
    this.lastRead = clock.instant();
  }

  /** Empty while the certificate in use is valid. Tokens' pins do not depend on it. */
  synchronized Optional<String> lapse() {
    return clock.instant().isAfter(certificate.expiry())
        ? Optional.of(chainFile + " expired at " + certificate.expiry() + "; renew it")
        : Optional.empty();
  }

  /** A handler for a client that asked for this name; null if the certificate is not for it. */
  synchronized @Nullable SslHandler newHandler(String name, ByteBufAllocator allocator) {
    if (context == null) {
      return null;
    }
    if (Duration.between(lastRead, clock.instant()).abs().compareTo(REREAD_AGE) > 0) {
      lastRead = clock.instant();
      network.blockingThreads().execute(this::reread);
    }
    return certificate.covers(name) ? context.newHandler(allocator) : null;
  }

  private void reread() {
    try {
      use(PublicCertificate.read(chainFile, keyFile));
      warnIfLapsed();
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("Keeping the certificate in use: {}", e.getMessage());
    }
  }

  void warnIfLapsed() {
    lapse().ifPresent(LOG::warn);
  }

  private synchronized void use(PublicCertificate read) {
    if (context != null && !read.chain().equals(certificate.chain())) {
      SslContext renewed = contextFor(read, network);
      ReferenceCountUtil.release(context);
      context = renewed;
      certificate = read;
      LOG.info("Using the renewed {}, until {}", read, read.expiry());
    }
  }

  private static SslContext contextFor(PublicCertificate certificate, Network network) {
    return TlsProfile.build(
        SslContextBuilder.forServer(certificate.key(), certificate.chain()),
        network,
        Listener.BLOCK_ALPN,
        ApplicationProtocolNames.HTTP_1_1);
  }

  @Override
  public synchronized void close() {
    ReferenceCountUtil.release(context);
    context = null;
  }
}
